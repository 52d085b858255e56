from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support import clips
from tests.support.servers import program

FLAGS = [
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]


def camera_file(folder, timed_pictures):
    """What Chromium plays, over and over, as its camera."""
    scenes = [(0.1, picture) for _, picture in timed_pictures]
    return clips.write(folder / "camera.y4m", scenes, codec="wrapped_avframe")


@contextmanager
def browser(camera=None, **options):
    """A page in Chromium."""
    flags = FLAGS + [f"--use-file-for-fake-video-capture={camera}"] * bool(camera)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        try:
            yield chromium.new_context(**options).new_page()
        finally:
            chromium.close()
