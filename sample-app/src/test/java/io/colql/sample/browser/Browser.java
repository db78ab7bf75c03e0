package io.colql.sample.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium for one test class. Both {@code chromium} and {@code chromedriver} must be on the path. */
final class Browser implements BeforeAllCallback, AfterAllCallback {
    private static final int PHONE_WIDTH = 400;

    private final boolean prefersDark;
    private ChromeDriverService service;
    private RemoteWebDriver driver;

    Browser(boolean prefersDark) {
        this.prefersDark = prefersDark;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update", "--no-proxy-server")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-dev-shm-usage")
                .addArguments(
                        "--window-size=1360,1200", "--blink-settings=preferredColorScheme=" + (prefersDark ? 0 : 1));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium refuses to start as root with it.
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        service.start();
        driver = new RemoteWebDriver(service.getUrl(), options, false);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        try {
            if (driver != null) {
                driver.quit();
            }
        } finally {
            if (service != null) {
                service.stop();
            }
        }
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the path; see .ci/browser"));
    }

    /** Loads the page anew, and forgets the errors of the one before. */
    void open(String url) {
        driver.get("about:blank");
        errors();
        driver.get(url);
    }

    void reload() {
        driver.navigate().refresh();
    }

    void back() {
        driver.navigate().back();
    }

    /** Hides the page behind a new tab while the action runs. */
    void inAnotherTab(Runnable action) {
        String page = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        action.run();
        driver.close();
        driver.switchTo().window(page);
    }

    /** Clicks a button once it is on. */
    void press(String selector) {
        awaitOn(selector);
        find(selector).click();
    }

    void awaitOn(String button) {
        eventually(
                () -> assertThat(find(button).getDomAttribute("aria-disabled")).isNotEqualTo("true"));
    }

    /**
     * Clicks on whatever is in this element's place, as one multiple click. The page's own timers space the clicks,
     * since WebDriver's delays have no bound.
     */
    void clickRepeatedly(String selector, int clicks, int millisApart) {
        driver.executeAsyncScript("""
                const [element, clicks, millis, done] = arguments;
                element.scrollIntoView({block: 'center'});
                const {x, y, width, height} = element.getBoundingClientRect();
                (function click(detail) {
                  document.elementFromPoint(x + width / 2, y + height / 2)
                      .dispatchEvent(new MouseEvent('click', {detail, bubbles: true, cancelable: true}));
                  detail < clicks ? setTimeout(click, millis, detail + 1) : done();
                })(1);""", find(selector), clicks, millisApart);
    }

    /** Presses the mouse's button on an element, and lets go in the same place after the action. */
    void whilePressing(String selector, Runnable action) {
        new Actions(driver).clickAndHold(find(selector)).perform();
        action.run();
        new Actions(driver).release().perform();
    }

    /** Replaces a field's text by typing. */
    void type(String selector, CharSequence... keys) {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE);
        if (keys.length > 0) {
            find(selector).sendKeys(keys);
        }
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** Returns the text of each match, all from one moment, with its white space made single spaces. */
    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>) run(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.replace(/\\s+/g, ' ').trim())",
                selector);
    }

    String text(String selector) {
        return String.join(" | ", texts(selector));
    }

    void awaitText(String selector, String... parts) {
        eventually(() -> assertThat(text(selector)).containsSubsequence(parts));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(assertion);
    }

    /** Reaches the element with the Tab key alone, and types there. */
    void tabTo(String selector, CharSequence... keys) {
        for (int presses = 0; !hasFocus(selector); presses++) {
            assertThat(presses).as("Tab presses to reach %s", selector).isLessThan(50);
            new Actions(driver).sendKeys(Keys.TAB).perform();
        }
        new Actions(driver).sendKeys(keys).perform();
    }

    boolean hasFocus(String selector) {
        return (Boolean) run("return document.activeElement.matches(arguments[0])", selector);
    }

    /** Returns the script errors, policy violations and failed requests since the last call. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Runs the checks in a window as narrow as a phone. */
    void onAPhone(Runnable checks) {
        Dimension size = driver.manage().window().getSize();
        driver.manage().window().setSize(new Dimension(PHONE_WIDTH, 1600));
        try {
            eventually(() -> assertThat(run("return innerWidth")).isEqualTo((long) PHONE_WIDTH));
            checks.run();
        } finally {
            driver.manage().window().setSize(size);
        }
    }

    /** Checks that the page does not scroll sideways, and that the selectors' elements are within its width. */
    void assertFitsAPhone(String screenshot, String... inView) {
        onAPhone(() -> {
            screenshot(screenshot);
            assertThat(run("const page = document.documentElement; return page.scrollWidth - page.clientWidth"))
                    .isEqualTo(0L);
            for (String selector : inView) {
                Rectangle box = find(selector).getRect();
                assertThat(box.getWidth()).as("width of %s", selector).isPositive();
                assertThat(box.getX() + box.getWidth())
                        .as("right edge of %s", selector)
                        .isLessThan(PHONE_WIDTH);
            }
        });
    }

    void screenshot(String name) {
        try {
            Path folder = Files.createDirectories(Path.of("target", "screenshots"));
            Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
