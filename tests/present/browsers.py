"""A page in headless Chromium or Firefox, neither of which may use the network."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

TOOLS = Path(os.environ.get("SQLROC_TOOLS", "~/.cache/sqlroc")).expanduser()
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
FIREFOX_PREFERENCES = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}
CATCH_ERRORS = "window.errors ??= []; addEventListener('error', (event) => errors.push(event.message))"


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.is_chromium = driver.name != "firefox"

    def open(self, path, width=1280, height=900):
        """Firefox's window is at least 500 pixels wide."""
        if self.is_chromium:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            self.driver.set_window_size(width, height)
        self.driver.get(path.as_uri())
        self.driver.execute_script(CATCH_ERRORS)
        self.wait_for("document.querySelector('svg') && document.body.ariaBusy != 'true'")

    def wait_for(self, condition="document.body.ariaBusy == 'false'"):
        from selenium.webdriver.support.ui import WebDriverWait

        WebDriverWait(self.driver, 60, 0.02).until(lambda _: self.value(f"Boolean({condition}) || errors.length"))
        assert self.value("errors") == []
        if self.is_chromium:
            assert [entry for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"] == []

    def value(self, script):
        return self.driver.execute_script(f"return {script}")

    def element(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that are shown."""
        script = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)"
        return [" ".join(text.split()) for text in self.driver.execute_script(f"return {script}", selector)]

    def click(self, selector):
        # The controls stick to the top of the window, and would cover what is scrolled to there.
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.element(selector))
        self.element(selector).click()
        self.wait_for()


@contextmanager
def chromium():
    from selenium import webdriver

    browser, program = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    assert browser and program, "these tests need chromium and chromedriver on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(program)) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield Page(driver)


@contextmanager
def firefox(is_dark=False):
    from selenium import webdriver

    browser = shutil.which("firefox-esr") or shutil.which("firefox")
    program = shutil.which("geckodriver") or shutil.which("geckodriver", path=TOOLS / "geckodriver" / "bin")
    assert browser and program, "these tests need firefox on PATH, and geckodriver there or under $SQLROC_TOOLS"
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("--headless")
    for name, value in (FIREFOX_PREFERENCES | {"ui.systemUsesDarkTheme": int(is_dark)}).items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program)) as driver:
        yield Page(driver)
