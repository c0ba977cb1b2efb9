"""The Flask app."""

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from ...features.results import QrvetError
from ..settings import Settings
from . import page
from .answers import PUBLIC_DETAILS, failure
from .expander import Expander
from .logs import log, log_fault
from .observing import PROBLEM_CODE, REQUEST_ID, observed
from .routes import judging, manual, safe_browsing, status
from .runtime import Runtime


def create_app(settings: Settings | None = None, *, expander: Expander | None = None) -> Flask:
    """Build the service, by default from the `QRVET_*` variables. `expander` is used if the settings say to expand."""
    runtime = Runtime(settings or Settings.from_environment(), expander)
    app = Flask(__name__, static_folder=None)
    app.extensions["qrvet"] = runtime
    for routes in (judging, safe_browsing, status, manual, page):
        app.register_blueprint(routes.blueprint)
    app.register_error_handler(Exception, _answer_error)
    app.wsgi_app = observed(app.wsgi_app, runtime)  # pyright: ignore[reportAttributeAccessIssue]
    return app


def _answer_error(error: Exception) -> Response:
    problem = _as_problem(error)
    request.environ[PROBLEM_CODE] = problem.code
    if problem.code in PUBLIC_DETAILS:
        log("error", problem.code, request_id=request.environ[REQUEST_ID], detail=problem.detail)
    response = failure(request.path, problem)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def _as_problem(error: Exception) -> QrvetError:
    if isinstance(error, QrvetError):
        return error
    if isinstance(error, NotFound):
        return QrvetError("not-found", "There is nothing at this address. /docs lists the routes.")
    if isinstance(error, MethodNotAllowed):
        return QrvetError("method-not-allowed", f"This route takes {', '.join(sorted(error.valid_methods or ()))}.")
    if isinstance(error, HTTPException):
        return QrvetError("bad-request", error.description or error.name)
    request_id = request.environ[REQUEST_ID]
    log_fault(error, request_id=request_id)
    return QrvetError("internal-error", f"A fault in qrvet: nothing was checked. Its log has request {request_id}.")
