/* Elements, data and lines of code: what the list and the views are made of. The user's text only
 * ever becomes text nodes. */
/* global DecompressionStream */
/* exported byId, data, element, svgElement, note, codeLines, fortranComment, cComment, reveal,
   markPlaces, lightLines */
"use strict";

function byId(id) {
  return document.getElementById(id);
}

const unpacked = new Map();

/* A promise of the JSON in a block, which is inflated when it is first needed. */
function data(id) {
  if (!unpacked.has(id)) {
    const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));

    unpacked.set(id, new Response(stream).json());
  }
  return unpacked.get(id);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

/* An attribute whose value is a function listens for the event of that name. */
function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svgElement(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function note(text) {
  return element("p", { class: "note" }, text);
}

/* ---- Lines of code ---- */

function fortranComment(path) {
  return /\.(f|for|ftn|f77|fpp)$/i.test(path) ? /^[c*].*|![^'"]*$|^\s*!.*/i : /![^'"]*$|^\s*!.*/;
}

const cComment = /\/\*.*\*\/$|^\s*(\/\*| \* ).*/;

function fillLine(line, marks) {
  const { text, comment } = line;
  const found = comment.exec(text);
  const pieces = marks.slice().sort((a, b) => a.start - b.start);
  let done = 0;

  if (found) pieces.push({ start: found.index, end: text.length, name: "comment" });
  line.replaceChildren();
  for (const { start, end, name } of pieces) {
    if (start < done) continue;
    line.append(text.slice(done, start));
    line.append(
      element(name === "comment" ? "span" : "mark", { class: name }, text.slice(start, end))
    );
    done = end;
  }
  line.append(text.slice(done));
}

/* `lines` holds [number, text]; the number is that of a line of the source, or 0. */
function codeLines(lines, comment) {
  const rows = lines.map(([number, text]) => {
    const line = element("div", { class: "line", "data-line": number || "" });

    fillLine(Object.assign(line, { number, text, comment }), []);
    return line;
  });

  return element("div", { class: "lines" }, rows);
}

/* Scrolls the pane, and not the page, until the line is in sight. */
function reveal(pane, line, always) {
  const top = line.offsetTop;
  const hidden =
    top < pane.scrollTop || top + line.offsetHeight > pane.scrollTop + pane.clientHeight;

  if (always || hidden) pane.scrollTop = top - pane.clientHeight / 6;
}

/* Marks these places of the source, and no others. Each is [line, start, end], and then a class. */
function markPlaces(places) {
  const pane = byId("source");

  for (const mark of pane.querySelectorAll("mark")) {
    if (mark.isConnected) fillLine(mark.parentNode, []);
  }
  for (const [number] of places) {
    const line = pane.querySelector(`[data-line="${number}"]`);
    const here = places.filter((place) => place[0] === number);

    if (!line) continue;
    fillLine(
      line,
      here.map(([, start, end, name]) => ({ start, end, name }))
    );
    reveal(pane, line, false);
  }
}

/* Lights all that stands for one line of the source: the line, its C, and its nodes. */
function lightLines(number) {
  for (const old of document.querySelectorAll(".line.lit, .node.lit")) old.classList.remove("lit");
  if (!number) return;
  for (const found of document.querySelectorAll(`[data-line="${number}"], .node.line-${number}`)) {
    found.classList.add("lit");
  }
}
