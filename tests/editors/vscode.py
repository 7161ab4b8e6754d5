"""A fresh VS Code with the packaged extension, driven as a user would through a browser."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect, sync_playwright

from autotest.system.processes import kill_process, start_process
from tests.conftest import REPOSITORY

TOOLS = REPOSITORY / ".tools/code-server/bin"
SCREENSHOTS = REPOSITORY / ".tools/screenshots"
PATIENCE_MS = 240_000
MARK_PATTERNS = {"covered": "solid", "partial": "dashed", "uncovered": "double", "stale": "dotted"}
QUIET_EDITOR = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.tips.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "chat.disableAIFeatures": True,
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "debug.allowBreakpointsEverywhere": True,  # as no Java debugger is installed
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.quickSuggestions": {"other": "off"},
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
}
LOOPBACK_ONLY = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Window:
    def __init__(self, page, home):
        self.page = page
        self._home = home

    def set_machine_settings(self, settings):
        _write_settings(self._home / "data/Machine", settings)

    def command(self, title):
        self._pick(f">{title}", title)

    def open(self, name, line=1):
        self._pick(f"{name}:{line}", name)
        expect(self.page.locator(".tab.active")).to_contain_text(name)
        expect(self.page.locator(f'.monaco-editor.focused[data-uri$="/{name}"]')).to_be_visible()
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def code_action(self, title):
        """Opens the list of actions, where this one comes first."""
        first = self.page.locator(".action-widget .monaco-list-row.focused", has_text=title)

        def opens():  # VS Code drops its question if the cursor or a diagnostic changes meanwhile
            self.page.keyboard.press("Escape")
            self.page.keyboard.press("Control+Period")
            with contextlib.suppress(BrowserTimeout):
                first.wait_for(timeout=5000)
            return first.is_visible()

        assert any(opens() for _ in range(PATIENCE_MS // 5000)), f"No action {title!r}"

    def notification(self, text):
        return self.page.locator(".notification-toast", has_text=text)

    def status(self):
        return self.page.locator('[id="spring-autotest.spring-autotest.status"]')

    def log(self):
        return "".join(path.read_text() for path in self._home.glob("data/logs/**/Spring Autotest.log"))

    def until(self, condition):
        for _ in range(PATIENCE_MS // 100):
            if condition():
                return
            self.page.wait_for_timeout(100)
        raise TimeoutError("VS Code never got there.")

    def line(self, text):
        return self.page.locator(".view-line", has_text=re.compile(re.escape(text).replace(r"\ ", r"\s")))

    def until_marked(self, text, state):
        """Waits until the line has one coverage mark, of this state."""
        self.page.wait_for_function(
            """([text, pattern]) => {
                const line = [...document.querySelectorAll(".view-line")]
                    .find(each => each.textContent.replaceAll("\\u00a0", " ").includes(text));
                const marks = [...document.querySelectorAll(".view-overlays > div")]
                    .filter(row => row.style.top === line?.style.top)
                    .flatMap(row => [...row.querySelectorAll("[class*=TextEditorDecorationType]")]);
                return marks.map(mark => getComputedStyle(mark).borderLeftStyle).join() === pattern;
            }""",
            arg=[text, MARK_PATTERNS[state]],
            timeout=PATIENCE_MS,
        )

    def until_idle(self):
        expect(self.status()).not_to_contain_text("not run")
        expect(self.status().locator(".codicon-sync")).to_have_count(0)

    def screenshot(self, name):
        self.page.screenshot(path=SCREENSHOTS / f"editor-{name}.png")

    def _pick(self, typed, shown):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(typed)
        expect(self.page.locator(".quick-input-list .monaco-list-row").first).to_contain_text(shown)
        self.page.keyboard.press("Enter")


@contextlib.contextmanager
def vscode(folder: Path, home: Path, machine_settings):
    """Our own command is taken off the PATH, so that the extension has to set up its server."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "This test needs Chromium on the PATH."
    others = [each for each in os.environ["PATH"].split(os.pathsep) if not Path(each, "autotest").exists()]
    env = {
        "PATH": os.pathsep.join([str(TOOLS), *others]),
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "share"),
        "EXTENSIONS_GALLERY": "{}",
    }
    _write_settings(home / "data/User", QUIET_EDITOR)
    _write_settings(home / "data/Machine", machine_settings)
    command = [TOOLS / "code-server", "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    package = shutil.copy(REPOSITORY / "client-vscode/spring-autotest.vsix", home)
    subprocess.run([*command, "--install-extension", package], env=os.environ | env, check=True, timeout=120)

    offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    server = start_process([*command, "--bind-addr", "127.0.0.1:0", "--auth", "none", *offline], env=env)
    try:
        url = next(found[0] for line in server.stdout if (found := re.search(r"http://127[\d.:]+/", line.decode())))
        threading.Thread(target=server.stdout.read, daemon=True).start()
        expect.set_options(timeout=PATIENCE_MS)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=LOOPBACK_ONLY)
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.goto(f"{url}?folder={folder}", timeout=PATIENCE_MS)
            window = Window(page, home)
            try:
                yield window
            except BaseException:
                window.screenshot("failure")
                raise
    finally:
        kill_process(server)


def _write_settings(folder, settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.json").write_text(json.dumps(settings))
