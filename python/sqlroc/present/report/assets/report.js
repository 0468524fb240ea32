// Draws the whole page from the state, and changes the state when the reader acts.

const all = (selector) => [...document.querySelectorAll(selector)];
const slider = byId("slider");
const sqlTexts = new Map(all(".sql pre").map((block) => [block, block.textContent]));
let state;

// Stops run from strict to loose, and the slider from low thresholds to high. This turns either into the other.
function mirrored(index) {
  return curveOf(state).isLower ? index : curveOf(state).stops.length - 1 - index;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function drawText() {
  const [fields, conditions, blanks] = [fieldsOf(state), conditionsOf(state), blanksOf(state)];
  const holds = (word) => (word.startsWith("!") ? !conditions[word.slice(1)] : conditions[word]);
  for (const node of all("[data-field]")) setText(node, fields[node.dataset.field]);
  for (const node of all("[data-when]")) node.hidden = !node.dataset.when.split(" ").every(holds);
  for (const node of all("[data-curve]")) node.hidden = Number(node.dataset.curve) !== state.curve;
  for (const [block, sql] of sqlTexts) setText(block, sql.replace(/@sqlroc_(\w+)@/g, (blank, name) => blanks[name] ?? blank));
}

function drawControls() {
  const curve = curveOf(state);
  Object.assign(slider, { max: curve.stops.length - 1, value: mirrored(placeOf(state)), ariaValueText: curve.stops[placeOf(state)].rule });
  if (byId("curve")) byId("curve").selectedIndex = state.curve;
  byId("part")?.replaceChildren(...curve.parts.map((part, index) => new Option(part.name, "", false, index === state.part)));
  for (const input of all(".price input")) {
    if (input.value !== state.typed[input.id]) input.value = state.typed[input.id];
    input.ariaInvalid = String(Boolean(costProblem(state, input.id)));
  }
}

function change(action) {
  state = action(state);
  drawText();
  drawControls();
  for (const table of all("[data-table]")) drawTable(table, state, change);
  redraw(state);
}

function on(id, event, action) {
  byId(id)?.addEventListener(event, ({ target }) => change((now) => action(now, target)));
}

on("slider", "input", (now) => movedTo(now, mirrored(slider.valueAsNumber)));
on("lower", "click", (now) => movedTo(now, mirrored(slider.valueAsNumber - 1)));
on("higher", "click", (now) => movedTo(now, mirrored(slider.valueAsNumber + 1)));
on("use-cheapest", "click", (now) => movedTo(now, bestPlace(now, curveOf(now))));
on("reset", "click", (now) => ({ ...now, places: opening.places, costs: opening.costs, typed: opening.typed }));
on("curve", "change", (now, list) => withCurve(now, list.selectedIndex));
on("part", "change", (now, list) => ({ ...now, part: list.selectedIndex }));
for (const name of Object.keys(EDITED)) on(name, "input", (now, input) => withTyped(now, name, input.value));
addEventListener("resize", () => change((now) => ({ ...now })));

change(() => opening);
