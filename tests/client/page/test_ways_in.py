import pytest
from PIL import Image
from playwright.sync_api import expect

from support.chromium import as_file, scene
from support.page import BLOCKED, HONEST, SHORT, WIFI, answer, choose, code_file, posts, torn, type_in

# Chromium on Linux has no BarcodeDetector.
DETECTOR = """window.BarcodeDetector = class {
  static async getSupportedFormats() { return ["qr_code"]; }
  async detect() { %s }
}"""
FINDS_HONEST = (
    f"return [{{rawValue: '{HONEST}', cornerPoints: [[9,9],[99,9],[99,99],[9,99]].map(([x, y]) => ({{x, y}}))}}]"
)
# Playwright does not report the body of a request that carries a file.
UPLOADS = """window.uploads = []; window.mostAtOnce = 0;
let open = 0; const send = fetch;
window.fetch = (route, options) => {
  if (options.body instanceof Blob) uploads.push(options.body);
  mostAtOnce = Math.max(mostAtOnce, ++open);
  return send(route, options).finally(() => open--);
};"""
TWELVE_MP = (4000, 3000)


def uploaded_widths(page):
    return page.evaluate("Promise.all(uploads.map(async (file) => (await createImageBitmap(file)).width))")


def transfer(page, *files, text=""):
    files = [{**file, "buffer": list(file["buffer"])} for file in files]
    return page.evaluate_handle(
        """([files, text]) => {
          const data = new DataTransfer();
          for (const {buffer, name, mimeType} of files) {
            data.items.add(new File([new Uint8Array(buffer)], name, {type: mimeType}));
          }
          if (text) data.setData("text/uri-list", text);
          return data;
        }""",
        [files, text],
    )


def test_typing_reaches_each_verdict(page):
    verdicts = {BLOCKED: "malicious", "javascript:alert(1)": "suspicious", SHORT: "unknown-destination"}
    for text, verdict in (verdicts | {HONEST: "no-known-risk", WIFI: "not-a-link"}).items():
        assert type_in(page, text) == [verdict]
        expect(page.locator(".advice")).not_to_be_empty()


@pytest.mark.parametrize("name", ["Take photo", "Choose file"])
def test_a_photo_over_plain_http_where_there_is_no_live_camera(visit, server, name):
    page = visit(server.url.replace("127.0.0.1", "phone.test"))
    expect(page.get_by_text("only over https")).to_be_visible()
    expect(page.locator("#start-camera")).to_be_hidden()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=name).click()
    chooser.value.set_files(code_file(BLOCKED))
    assert answer(page) == ["malicious"]
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#toast")).to_have_text("Copied")


@pytest.mark.parametrize(
    "paste", [lambda page: page.keyboard.press("ControlOrMeta+v"), lambda page: page.click("#paste")]
)
def test_pasting_a_link_and_a_picture(visit, paste):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", SHORT)
    paste(page)
    assert answer(page) == ["unknown-destination"]
    page.evaluate(
        "data => navigator.clipboard.write([new ClipboardItem({'image/png': data.files[0]})])",
        transfer(page, code_file(BLOCKED)),
    )
    paste(page)
    expect(page.locator(".card")).to_have_attribute("data-verdict", "malicious")


def test_dropping_files_shows_the_worst_first_and_a_failure_above_a_pass(page):
    junk = {"name": "junk.bin", "mimeType": "", "buffer": bytes(range(200))}
    files = transfer(page, code_file(HONEST, "menu.png"), junk, code_file(BLOCKED, "meter.png"))
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    assert answer(page) == ["malicious", "unsupported", "no-known-risk"]
    expect(page.locator(".file-name")).to_have_text(["meter.png", "junk.bin", "menu.png"])
    page.dispatch_event("body", "drop", {"dataTransfer": transfer(page, text=SHORT)})
    assert answer(page) == ["unknown-destination"]


def test_a_document(page):
    assert choose(page, as_file(scene((BLOCKED, 250, 100, 400)), "fine.pdf")) == ["malicious"]
    expect(page.locator(".banner")).to_contain_text("1")


def test_a_large_photo_is_sent_shrunk(visit):
    page = visit(script=UPLOADS)
    assert choose(page, as_file(scene((BLOCKED, 900, 900, 900), size=TWELVE_MP), "photo.jpg")) == ["malicious"]
    assert uploaded_widths(page) == [2000]


def test_a_large_photo_goes_whole_when_its_code_is_lost_by_shrinking(visit):
    page = visit(script=UPLOADS)
    photo = as_file(scene((BLOCKED, 900, 900, 82), size=(6000, 4500)), "photo.jpg", quality=95)
    assert choose(page, photo) == ["malicious"]
    assert uploaded_widths(page) == [2000, 6000]


def test_a_large_photo_goes_whole_when_shrinking_leaves_a_code_unread(visit):
    page = visit(script=UPLOADS)
    photo = torn((HONEST, 1200, 600, 900), size=(2800, 2100))
    assert choose(page, as_file(photo, "photo.jpg")) == ["unreadable", "no-known-risk"]
    assert uploaded_widths(page) == [2000, 2800]


def test_a_large_animation_keeps_its_later_frames(page):
    first, second = (scene((text, 100, 100, 900), size=(2400, 1800)).convert("L") for text in (HONEST, BLOCKED))
    assert choose(page, as_file(first, "two.gif", save_all=True, append_images=[second]))[0] == "malicious"


@pytest.mark.parametrize("scale", [1, 4])
def test_codes_are_outlined_where_they_are_seen_worst_first(page, scale):
    codes = [(HONEST, 40, 40, 300), (BLOCKED, 500, 260, 300)]
    upright = scene(*[(text, *(n * scale for n in box)) for text, *box in codes], size=(900 * scale, 600 * scale))
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = as_file(upright.transpose(Image.Transpose.ROTATE_90), "turned.jpg", exif=exif)
    assert choose(page, photo) == ["malicious", "no-known-risk"]
    expect(page.locator("figcaption")).to_contain_text("sticker")
    expect(page.locator("g[data-verdict=malicious] text")).to_have_text("1")
    centre = page.locator("g[data-verdict=malicious] .halo").evaluate(
        """outline => {
          const box = outline.getBBox(), {width, height} = outline.closest(".photo").firstChild;
          return [(box.x + box.width / 2) / width, (box.y + box.height / 2) / height];
        }"""
    )
    assert centre == pytest.approx([650 / 900, 410 / 600], abs=0.02)


def show_to_camera(film, *pictures):
    film.write_bytes(b"".join(as_file(picture, "frame.jpg")["buffer"] for picture in pictures))


def start_camera(visit, script=""):
    page = visit(script=UPLOADS + script, permissions=["camera"])
    page.get_by_role("button", name="Scan with camera").click()
    return page


@pytest.mark.parametrize("script", ["", DETECTOR % "throw new Error('no service')"], ids=["none", "broken"])
def test_live_camera_with_no_detector_sends_small_frames_and_then_a_still(visit, film, script):
    show_to_camera(film, scene((BLOCKED, 600, 200, 600), size=(1920, 1080)))
    page = start_camera(visit, script)
    assert answer(page) == ["malicious"]
    *frames, still = uploaded_widths(page)
    assert max(frames) < 1000 < still
    assert not page.evaluate("video.srcObject.active")


def test_live_camera_sends_one_frame_at_a_time_until_stopped(visit, film):
    show_to_camera(film, scene(size=(640, 480)))
    page = start_camera(visit)
    for _ in range(3):
        page.wait_for_event("response")
    page.get_by_role("button", name="Stop").click()
    assert page.evaluate("[mostAtOnce, video.srcObject.active]") == [1, False]
    expect(page.locator(".card")).to_have_count(0)


def test_a_code_read_on_the_device_is_sent_once_as_a_still_which_finds_the_sticker(visit, film):
    show_to_camera(film, scene((HONEST, 100, 100, 500), (BLOCKED, 800, 300, 300), size=(1280, 720)))
    page = start_camera(visit, DETECTOR % FINDS_HONEST)
    assert answer(page) == ["malicious", "no-known-risk"]
    assert len(uploaded_widths(page)) == 1


def test_a_code_that_only_the_device_reads_stands(visit, film):
    show_to_camera(film, scene())
    assert answer(start_camera(visit, DETECTOR % FINDS_HONEST)) == ["no-known-risk"]


def test_a_code_read_on_the_device_is_no_pass_until_its_still_is_searched(visit, film):
    show_to_camera(film, scene())
    page, held = visit(script=DETECTOR % FINDS_HONEST, permissions=["camera"]), []
    page.route("**/v1/scan*", lambda route: held.append(route))
    with page.expect_request("**/v1/scan*"):
        page.click("#start-camera")
    expect(page.locator(".doubted .advice")).to_contain_text("Still looking")
    held[0].abort()
    assert answer(page) == ["unreadable", "no-known-risk"]
    expect(page.locator(".open")).to_have_text("Open anyway…")


def test_a_phone_that_allows_the_camera_opens_on_its_rear_one_with_a_torch(visit, film):
    show_to_camera(film, scene())
    torch = """MediaStreamTrack.prototype.getCapabilities = () => ({torch: true});
    MediaStreamTrack.prototype.applyConstraints = async (wish) => { window.torchWish = wish.advanced[0]; };
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = (wish) => ask(window.cameraWish = wish);"""
    page = visit(script=torch, permissions=["camera"], is_mobile=True, has_touch=True)
    page.get_by_role("button", name="Torch").click()
    expect(page.locator("#torch")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate("[torchWish, cameraWish.video.facingMode.ideal]") == [{"torch": True}, "environment"]


@pytest.mark.parametrize("shared", [{"text": f"Look: {BLOCKED}"}, {"url": BLOCKED, "text": BLOCKED}, {}])
def test_sharing_from_another_app_puts_nothing_in_an_address(visit, shared):
    page = visit(service_workers="allow")
    page.evaluate("navigator.serviceWorker.ready")
    sent = posts(page, "")
    # A system's share sheet posts this form, as the manifest describes it.
    page.evaluate(
        """async ([shared, {files}]) => {
          const address = document.querySelector("link[rel=manifest]").href;
          const {action, method, enctype, params} = (await (await fetch(address)).json()).share_target;
          const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
          const form = make("form", {action: new URL(action, address), method, enctype});
          form.append(make("input", {type: "file", name: params.files[0].name, files}));
          for (const [name, value] of Object.entries(shared)) form.append(make("input", {name: params[name], value}));
          document.body.appendChild(form).submit();
        }""",
        [shared, transfer(page, *([] if shared else [code_file(BLOCKED)]))],
    )
    assert answer(page) == ["malicious"]
    assert [request.url for request in sent if "parking" in request.url] == []
