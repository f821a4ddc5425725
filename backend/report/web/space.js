/* Draws arrows, and the iteration space that they join. */
/* global element, svgElement, note */
/* exported arrow, spaceView */
"use strict";

/* A curve from one point to another, which bows by `bow` to the left of its way. */
function arrow(kind, [x1, y1], [x2, y2], bow, gap) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const middle = [
    (x1 + x2) / 2 + (bow * (y2 - y1)) / length,
    (y1 + y2) / 2 - (bow * (x2 - x1)) / length,
  ];
  const towardsMiddle = ([x, y], distance) => {
    const share = distance / Math.hypot(middle[0] - x, middle[1] - y);

    return [x + share * (middle[0] - x), y + share * (middle[1] - y)];
  };
  const tip = towardsMiddle([x2, y2], gap);
  const angle = (Math.atan2(y2 - middle[1], x2 - middle[0]) * 180) / Math.PI;
  const heads = {
    true: "M0,0 L-8,-3 L-8,3 Z",
    anti: "M0,0 L-8,-3 L-8,3 Z M-12,-4 V4",
    output: "M0,0 L-8,-3 L-8,3 Z M-9,0 a2.5,2.5 0 1 0 -5,0 a2.5,2.5 0 1 0 5,0",
    input: "M-7,-3 L0,0 L-7,3",
  };

  return svgElement(
    "g",
    { class: `arrow ${kind}` },
    svgElement("path", { d: `M${towardsMiddle([x1, y1], gap)} Q${middle} ${tip}` }),
    svgElement("path", {
      class: "head",
      d: heads[kind],
      transform: `translate(${tip}) rotate(${angle})`,
    })
  );
}

/* Where the points lie. One loop runs across; of two, the outer runs down and the inner across. */
function layOut(space) {
  const flat = space.columns.length === 1 && !space.columns[0];
  const across = flat ? space.rows : space.columns;
  const down = flat ? [] : space.rows;
  const pitch = across.length > 9 ? 44 : 60;
  const [left, top] = flat ? [50, 110] : [86, 76];

  return {
    across,
    down,
    x: (column) => left + column * pitch,
    y: (row) => top + row * pitch,
    cell: (point) =>
      flat ? [point, 0] : [point % across.length, Math.floor(point / across.length)],
    width: left + (across.length - 1) * pitch + 50,
    height: flat ? 210 : top + (down.length - 1) * pitch + 40,
  };
}

function axisLabels(layout) {
  const label = (x, y, anchor, text) =>
    svgElement("text", { class: "axis", x, y, "text-anchor": anchor }, text);
  const labels = layout.down.map(([name, value], row) =>
    label(56, layout.y(row) + 4, "end", `${name} = ${value}`)
  );

  layout.across.forEach((tick, column) => {
    const before = layout.across[column - 1];

    if (tick && (!before || before[2] !== tick[2])) {
      labels.push(label(layout.x(column) - 4, 14, "start", `${tick[0]}, line ${tick[2]}`));
    }
    labels.push(label(layout.x(column), 32, "middle", tick ? `${tick[1]}` : "rest"));
  });
  return labels;
}

/* Arrows between the same two points bow by turns to either side, and long ones clear the points
 * on their way. */
function spaceArrows(layout, arrows) {
  const place = (point) => [layout.x(layout.cell(point)[0]), layout.y(layout.cell(point)[1])];
  const counts = new Map();

  return arrows.map(([from, to, kind, , cell]) => {
    const count = counts.get(`${from} ${to}`) || 0;
    const [dx, dy] = [0, 1].map((axis) =>
      Math.abs(layout.cell(to)[axis] - layout.cell(from)[axis])
    );
    const far = Math.max(dx, dy) > 1 && (dx === 0 || dy === 0 || dx === dy);
    const turn = count + (far ? 1 : 0);
    const size = Math.ceil(turn / 2) * 20 + (far ? 9 * Math.max(dx, dy) : 0);
    const drawn = arrow(kind, place(from), place(to), turn % 2 ? size : -size, 7);

    counts.set(`${from} ${to}`, count + 1);
    drawn.append(svgElement("title", {}, `${kind} dependence on ${cell}`));
    return drawn;
  });
}

function drawSpace(space, shown) {
  const layout = layOut(space);
  const { width, height } = layout;
  const arrows = space.arrows.filter(([, , , variable]) => shown.has(variable));
  const points = space.points
    .map(layout.cell)
    .map(([column, row]) =>
      svgElement("circle", { class: "point", cx: layout.x(column), cy: layout.y(row), r: 4 })
    );
  const summary = `${points.length} iterations, joined by ${arrows.length} arrows`;

  return svgElement(
    "svg",
    {
      class: "space",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": summary,
    },
    axisLabels(layout),
    spaceArrows(layout, arrows),
    points
  );
}

/* Scalars join nearly every pair of neighbours, so at first it shows the arrays, or one scalar. */
function spaceView(loop, legend) {
  const space = loop.space;

  if (space.why) return [note(`No picture: ${space.why}.`)];
  if (space.points.length === 0) return [note("No picture: it makes no trip on made-up data.")];

  const variables = [...new Set(space.arrows.map((found) => found[3]))];
  const arrays = space.arrows.filter(([, , , name, cell]) => name !== cell);
  const flow = space.arrows.find(([, , kind]) => kind === "true") || space.arrows[0];
  const shown = new Set((arrays.length > 0 || !flow ? arrays : [flow]).map((found) => found[3]));
  const figure = element("figure", {}, drawSpace(space, shown));
  const switches = variables.map((name) => {
    const change = () => {
      if (!shown.delete(name)) shown.add(name);
      figure.replaceChildren(drawSpace(space, shown));
    };
    const box = element("input", { type: "checkbox", change });

    box.checked = shown.has(name);
    return element("label", {}, box, element("code", {}, name));
  });

  if (switches.length > 0) switches[0].classList.add("apart");
  return [
    element("div", { class: "controls" }, legend, switches),
    figure,
    note(
      "The first iterations of a run on made-up data. " +
        (variables.length > 0
          ? "An arrow leads from one access of a location to the next that depends on it."
          : "None of them touches what another writes.")
    ),
  ];
}
