"""The built site: each chapter's weight and first paint, and each explorer's redraw.

python -m benchmarks.site
"""

import gzip
from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup
from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium
from course.paths import chapters
from course.site.build import build

FRAME_MS = 1000 / 60
LOADS = 21  # a first paint varies by a third from load to load

# From the key's own timestamp to the end of the frame that shows its result, less the time that
# the browser idles while it waits for the display.
_TIME_REDRAWS = """root => {
    window.redraws = [];
    window.addEventListener("keydown", ({target, timeStamp}) => {
        if (!root.contains(target)) return;
        const watcher = new MutationObserver(() => {
            watcher.disconnect();
            const script = performance.now() - timeStamp;
            requestAnimationFrame(() => {
                const started = performance.now();
                const {port1, port2} = new MessageChannel();
                port1.onmessage = () => redraws.push(script + performance.now() - started);
                port2.postMessage(0);
            });
        });
        watcher.observe(root, {attributeFilter: ["data-position"]});
    }, true);
}"""
_BARE_SLIDER = """<div class="explorer" data-position="50"><p class="explorer-title">bare</p>
    <input type="range" max="100" oninput="
        this.nextSibling.textContent = this.parentNode.dataset.position = this.value
    "><p>50</p></div>"""
_FIRST_PAINT = """() => new Promise(done => new PerformanceObserver(list => {
    for (const {startTime} of list.getEntriesByName("first-contentful-paint")) done(startTime);
}).observe({type: "paint", buffered: true}))"""


def own_bytes(page: Path) -> int:
    """A page's HTML, which holds its scenes, and its pictures, as a server would compress them."""
    html = page.read_bytes()
    pictures = {str(image["src"]) for image in BeautifulSoup(html, "html.parser").select("img")}
    return len(gzip.compress(html, 6)) + sum((page.parent / p).stat().st_size for p in pictures)


def redraws(page: Page) -> dict[str, list[float]]:
    """Milliseconds for each step of each control, forwards and back."""
    page.evaluate("window.MathJax?.startup.promise")
    times = {}
    for explorer in page.locator(".explorer").all():
        explorer.scroll_into_view_if_needed()
        page.wait_for_function("e => e.dataset.position", arg=explorer.element_handle())
        explorer.evaluate(_TIME_REDRAWS)
        count = 0
        for field in explorer.locator("input, select").all():
            last = field.evaluate("f => f.options ? f.options.length - 1 : +f.max")
            keys = ["ArrowUp", "ArrowDown"]
            if field.evaluate("f => !!f.options"):  # a menu counts downwards
                keys.reverse()
            field.focus()
            page.wait_for_timeout(100)  # the focus has a frame of its own, as after a Tab
            at = int(field.input_value())
            forwards = min(last - at, 8)
            for key in [keys[0]] * forwards + [keys[1]] * min(at + forwards, 12):
                page.keyboard.press(key)
                count += 1
                page.wait_for_timeout(40)  # asking sooner would compete with the redraw
                page.wait_for_function("count => redraws.length >= count", arg=count)
        times[explorer.locator(".explorer-title").inner_text()] = page.evaluate("redraws")
    return times


def bare_redraws(browser: Browser) -> list[float]:
    """What the machine takes to move a slider and print its value, on an empty page."""
    with browser.new_page() as page:
        page.set_content(_BARE_SLIDER)
        return redraws(page)["bare"]


def first_paint_ratio(browser: Browser, path: Path) -> float:
    """First paint, as a ratio to that of the same page with its explorers cut out."""
    html = BeautifulSoup(path.read_bytes(), "html.parser")
    for explorer in html.select(".explorer"):
        explorer.decompose()
    bare = path.with_suffix(".bare.html")
    bare.write_text(str(html), encoding="utf-8")
    times: dict[Path, list[float]] = {path: [], bare: []}
    try:
        for each in [path, bare] * LOADS:
            with browser.new_page() as page:
                page.goto(each.as_uri(), wait_until="commit")
                times[each].append(page.evaluate(_FIRST_PAINT))
    finally:
        bare.unlink()
    return float(np.median(times[path]) / np.median(times[bare]))


def main() -> None:
    site = build()
    print(
        "| Chapter | Compressed | First paint | Slowest explorer | Median | Times a bare slider "
        "| 95th percentile |\n|---|--:|--:|---|--:|--:|--:|"
    )
    with chromium() as browser:
        for chapter in chapters():
            path = site / "book" / f"{chapter.stem}.html"
            with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
                page.goto(path.as_uri())
                times = redraws(page)
            if not times:  # the case study, without its data
                continue
            bare = np.median(bare_redraws(browser))
            median, slowest = max((np.median(each), title) for title, each in times.items())
            high = max(np.percentile(each, 95) for each in times.values())
            print(
                f"| {chapter.stem} | {own_bytes(path) / 1e6:.2f} MB "
                f"| {first_paint_ratio(browser, path):.2f} | {slowest} "
                f"| {median / FRAME_MS:.2f} frames | {median / bare:.1f} "
                f"| {high / FRAME_MS:.2f} frames |",
                flush=True,
            )


if __name__ == "__main__":
    main()
