/* Uses the report on serial.f90, reorder.loop and cascade.loop by the keyboard, and then puts what
 * it found in the place of the page. */
"use strict";

(async () => {
  const lines = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const texts = (selector) =>
    all(selector)
      .map((node) => node.textContent)
      .join("|");
  const chosen = () => texts("#story h2 small");
  const check = (what, found, wanted) => {
    if (`${found}` !== `${wanted}`) lines.push(`failed: ${what}: ${found} is not ${wanted}`);
  };
  const press = (key) =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const enter = (selector, value) => {
    one(selector).value = value;
    one(selector).dispatchEvent(new Event("input"));
  };

  /* A window that is not in front gets no focus events of its own. */
  const focus = (node) => {
    node.focus();
    node.dispatchEvent(new Event("focus"));
  };
  const settle = async () => {
    while (one("main[hidden], main[aria-busy]")) await new Promise((done) => setTimeout(done));
  };
  const find = async (words) => {
    enter("#search", words);
    focus(one("#loops tbody tr"));
    await settle();
  };

  async function visitList() {
    const units = () => texts("#loops tbody td:first-child");

    check("list", units(), "CHAIN|SCATTER|SWEEP|SWEEP|WAVE|WAVE|REORDER|CASCADE");
    one('[data-key="unit"]').click();
    check("sorted", units(), "CASCADE|CHAIN|REORDER|SCATTER|SWEEP|SWEEP|WAVE|WAVE");
    one('[data-key="unit"]').click();
    check("backwards", units(), "WAVE|WAVE|SWEEP|SWEEP|SCATTER|REORDER|CHAIN|CASCADE");
    enter("#verdict", "scan");
    check("verdict", units(), "CASCADE");
    enter("#verdict", "");
    press("/");
    check("search", document.activeElement.id, "search");
    press("Enter");
    press("Home");
    press("ArrowDown");
    await settle();
    check("arrows", chosen(), "WAVE, line 32");
    press("j");
    await settle();
    check("next", chosen(), "SWEEP, line 21");
    check("focus", document.activeElement.getAttribute("aria-selected"), true);
    check("address", location.hash, "#2/graph");
  }

  async function visitGraph() {
    await find("chain");
    check("cycle", texts("#source mark"), "A(I)|B(I-1)|B(I)|A(I)");
    check("nodes", texts(".node"), "5: A(I) = B(I-1)**2|6: B(I) = A(I)**2 + N*N");
    focus(all(".dependences tbody tr")[1]);
    check("row", texts("#source mark"), "B(I-1)|B(I)");
    check("edge", texts(".edge.lit text").trim(), "true B (1)");
    focus(all(".node")[1]);
    check("node", texts("#source .lit").trim(), "B(I) = A(I)**2 + N*N");
    one("#by-reference").click();
    check("references", all(".node").length, 4);
    one(".controls .true input").click();
    check("hidden kind", getComputedStyle(one(".edge.true path")).display, "none");
    one(".controls .true input").click();
  }

  async function visitViews() {
    await find("wave j");
    press("Home");
    press("2");
    await settle();
    check("points", all(".space .point").length, 25);
    check("arrows", all(".space .arrow.true").length, 40);
    await find("reorder.loop");
    press("3");
    await settle();
    check(
      "steps",
      all(".step h4").map((step) => step.firstChild.data),
      "as written,reorder"
    );
    check("reordered", texts(".step:last-of-type .line:nth-child(2)").trim(), "V(I) = 2.0*W(I)");
    await find("cascade.loop");
    check("textbook", texts(".step:last-of-type").includes("EOSHIFT"), true);
    focus(one('[aria-selected="true"][role="tab"]'));
    press("ArrowRight");
    await settle();
    check("C", texts('#view [data-line="3"]').includes("y[j] = y[j - 1] + v[j - 1];"), true);
    check("directives", texts("#view").includes("#line"), false);
  }

  async function visitText() {
    await find("scatter");
    for (const key of "1234") {
      press(key);
      await settle();
    }
    check("text", texts("#source").includes("/script><!" + "--<img src=x"), true);
    check("markup", all("img").length, 0);
  }

  window.addEventListener("error", (event) => lines.push(`failed: ${event.message}`));
  window.addEventListener("unhandledrejection", (event) => lines.push(`failed: ${event.reason}`));
  await settle();
  for (const visit of [visitList, visitGraph, visitViews, visitText]) await visit();
  document.body.replaceChildren(["all checks were made", ...lines].join("\n"));
  document.head.remove();
})();
