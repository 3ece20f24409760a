"""The main job in Firefox, which Selenium drives."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By

from benchmarks.server import wait_for
from tests.stack.main_job import exported


@pytest.fixture
def firefox():
    driver, binary = shutil.which("geckodriver"), shutil.which("firefox-esr") or shutil.which("firefox")
    if not (driver and binary):
        pytest.skip("Firefox or geckodriver is not installed")
    options = FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    with Firefox(options, FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        yield browser


def test_a_pair_is_uploaded_corrected_by_keys_and_mouse_and_exported(server, firefox, tmp_path):
    def find(selector, by=By.CSS_SELECTOR):
        return wait_for(lambda: firefox.find_elements(by, selector), selector, 300)[0]

    def press(name):
        find(f"//*[self::a or self::button][normalize-space()='{name}']", By.XPATH).click()

    files = tmp_path / "a.sent1.chunk.txt", tmp_path / "a.sent2.chunk.txt"
    files[0].write_text("[ A dog ] [ runs ] [ in the park ] [ today ]\n")
    files[1].write_text("[ A dog ] [ runs ] [ outside ]\n")
    firefox.get(server.url)
    find("[name=username]").send_keys(server.username)
    find("[name=password]").send_keys(server.password + Keys.ENTER)
    press("New project")
    find("[name=blind_percent]").clear()
    find("[name=blind_percent]").send_keys("0")
    find("[name=name]").send_keys("Firefox" + Keys.ENTER)
    find("[name=files]").send_keys("\n".join(map(str, files)))
    project = "/api" + firefox.current_url.removeprefix(server.url)
    press("Upload and preview"), press("Import"), find(".notice.success"), press("Annotate")
    first, last = find('[data-chunk="0 2"]'), find('[data-chunk="0 3"]')
    ActionChains(firefox).drag_and_drop(first, last).send_keys("dc2wx" + Keys.ENTER).perform()
    wait_for(lambda: "No pairs are left" in find("main").text and find("#save-state").text == "Saved", "the save")
    gold = exported(server.client(), project, "Firefox.wa")
    assert "4 5 6 7 <==> 4 // SPE1 // 2" in gold and "3 <==> 3 // OPPO // 4" in gold
