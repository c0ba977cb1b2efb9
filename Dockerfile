FROM python:3.13-slim AS build
WORKDIR /src
RUN pip install --no-cache-dir "uv==0.14.0"
COPY . .
ENV UV_PROJECT_ENVIRONMENT=/opt/qrvet UV_COMPILE_BYTECODE=1
RUN uv sync --frozen --no-dev --no-editable --no-cache --extra heic --extra cluster

FROM python:3.13-slim
# Debian keeps only a package's newest version, so a pinned one would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libzbar0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 qrvet \
    && install -d -o qrvet /data
COPY --from=build /opt/qrvet /opt/qrvet
ENV PATH=/opt/qrvet/bin:$PATH QRVET_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.environ.get(\"QRVET_PORT\", 8000)}/healthz', timeout=4)"]
ENTRYPOINT ["qrvet"]
CMD ["serve", "--host", "0.0.0.0"]
