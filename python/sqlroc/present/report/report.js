// Every count and rate was computed in SQL. This script looks them up, and adds up the reader's own costs.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const slider = byId("slider");
const costInputs = report.costs ? { fn: byId("cost-fn"), fp: byId("cost-fp") } : {};

for (const curve of report.curves) {
  for (const table of ["stops", "histogram", "calibration"]) {
    const [fields, ...rows] = curve[table];
    curve[table] = rows.map((values) => Object.fromEntries(fields.map((name, index) => [name, values[index]])));
  }
}

let curve;
let place;
let costs = report.costs;
let views = {};
let drawing = unpackVega();
const waiting = new Set();

// Packed, the library leaves most of the page's 2 MB to the data.
async function unpackVega() {
  const packed = new Blob([Uint8Array.from(atob(byId("vega-library").textContent), (byte) => byte.charCodeAt(0))]);
  const script = document.createElement("script");
  script.textContent = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(script);
}

function amount(value) {
  const digits = Number.isInteger(value) ? 0 : 2;
  const options = Math.abs(value) >= 1 || value === 0
    ? { minimumFractionDigits: digits, maximumFractionDigits: digits }
    : { maximumSignificantDigits: 3 };
  return (value + 0).toLocaleString("en-US", options);
}

function percent(value) {
  return value === null ? "undefined" : value.toLocaleString("en-US", { style: "percent", maximumSignificantDigits: 12 });
}

function rule(stop, of = curve) {
  return stop.text === null ? "flag nobody" : `flag when ${of.score} ${of.isLower ? "≤" : "≥"} ${stop.text}`;
}

function costOf(stop, size = (term) => term) {
  if (!costs) return size(stop.row_cost);
  return ["tp", "fp", "tn", "fn"].reduce((sum, count) => sum + size(stop[count] * costs[count]), 0);
}

// As best_threshold settles ties: the fewest false alarms, then the most hits.
function cheapestPlace() {
  const lowest = Math.min(...curve.stops.map((stop) => costOf(stop)));
  const tied = curve.stops.filter((stop) => costOf(stop) <= lowest + 1e-12 * costOf(stop, Math.abs));
  return curve.stops.indexOf(tied.findLast((stop) => stop.fp <= tied[0].fp * (1 + 1e-12)));
}

// The stops are sure to hold the cheapest threshold unless it pays to be wrong both ways,
// or costs differ by row and the report was not asked to choose.
function cheapestIsKnown() {
  return costs ? costs.fn >= costs.tp || costs.fp >= costs.tn : !report.thresholdIsGiven;
}

// Stops run from strict to loose, and the slider from low thresholds to high.
function sliderValue(index) {
  return curve.isLower ? index : curve.stops.length - 1 - index;
}

function point(stop, of, name) {
  return { ...stop, curve: name, order: stop.tp + stop.fp, threshold: rule(stop, of), cost: costOf(stop) };
}

function points(of, name) {
  return of.stops.map((stop) => point(stop, of, name));
}

// Flagging everybody or nobody can cost so much that the valley would not show.
function costTop() {
  const all = curve.stops.map((stop) => costOf(stop));
  const [highest, cut] = [Math.max(...all), 2 * Math.min(all[0], all.at(-1))];
  return cut > 0 ? Math.min(highest, Math.max(cut, 1.1 * all[place])) : highest;
}

function chartInputs() {
  const canvas = report.canvases.find((own) => own.curves.includes(report.curves.indexOf(curve)));
  const rivals = canvas.curves.map((index) => report.curves[index]);
  const names = rivals.map((rival) => rival.name);
  const together = (nameOf, ends) => ({
    names: rivals.map(nameOf),
    name: nameOf(curve),
    points: rivals.flatMap((rival) => [...points(rival, nameOf(rival)), ...ends(rival, nameOf(rival))]),
  });
  // A table of counts may stop short of the corner that its area runs to.
  const corner = (rival, name) => rival.auc && rival.stops.at(-1).tn + rival.stops.at(-1).fn > 0
    ? [{ curve: name, order: Number.MAX_VALUE, fpr: 1, recall: 1, threshold: "flag everybody" }]
    : [];
  const hasRange = curve.stops.filter((stop) => stop.at !== null).length > 1;
  const alone = () => hasRange && { names, name: curve.name, points: points(curve, curve.name) };
  return {
    roc: curve.auc && { ...together((own) => `${own.name} (AUC ${own.auc ?? "undefined"})`, corner), extra: canvas.crossings },
    pr: curve.auc && {
      ...together((own) => `${own.name} (AP ${own.averagePrecision})`, () => []),
      extra: [{ precision: curve.prevalence, label: "chance" }],
    },
    cost: alone(),
    rates: alone(),
    histogram: curve.histogram.length && { name: curve.name, extra: curve.histogram },
    calibration: curve.calibration.length && { extra: curve.calibration },
  };
}

async function embed(figure, spec) {
  const legend = { ...report.config.legend, orient: "top", direction: "horizontal", offset: 8 };
  const width = figure.clientWidth;
  const longest = Math.max(8, ...(spec.params?.[0].value ?? []).map((name) => name.length));
  legend.columns = Math.max(1, Math.floor((width - 50) / (24 + 6 * longest)));
  legend.labelLimit = width - 90;
  const config = { ...report.config, legend, axis: { ...report.config.axis, labelLimit: width / 3 } };
  const sized = { height: Math.min(290, width * 0.7), ...spec, width, autosize: { type: "fit-x", contains: "padding" }, config };
  return vegaEmbed(figure.querySelector(".chart"), sized, { actions: false, renderer: "svg", mode: "vega-lite" });
}

async function drawCharts() {
  const [shown, top] = [curve, costTop()];
  const stop = shown.stops[place];
  Object.values(views).forEach((own) => own.finalize());
  views = {};
  for (const [id, inputs] of Object.entries(chartInputs())) {
    if (byId(id)) byId(id).hidden = !inputs;
    if (!inputs) continue;
    const params = [{ name: "names", value: id === "rates" ? [] : inputs.names ?? [] }, { name: "top", value: top }];
    const marked = [point(stop, shown, inputs.name)];
    const datasets = { points: inputs.points ?? [], marked, extra: inputs.extra ?? [] };
    views[id] = { ...(await embed(byId(id), { ...report.drawings[id], params, datasets })), name: inputs.name };
  }
  if (report.aucDrawing) views.auc = await embed(byId("auc"), report.aucDrawing);
}

async function markCharts() {
  for (const [id, { view, name }] of Object.entries(views)) {
    if (name === undefined) continue;
    if (id === "cost") view.signal("top", costTop()).data("points", points(curve, name)).resize();
    await view.data("marked", [point(curve.stops[place], curve, name)]).runAsync();
  }
}

// One drawing at a time, and no backlog while the slider is dragged.
function redraw(step) {
  document.body.ariaBusy = "true";
  if (waiting.has(step)) return;
  waiting.add(step);
  drawing = drawing.then(() => waiting.delete(step) && step()).catch(reportError).then(() => {
    document.body.ariaBusy = String(waiting.size > 0);
  });
}

function advice(cheapest) {
  if (Object.values(costInputs).some((input) => !input.validity.valid)) {
    return `Each cost must be a number, 0 or more. Still using ${amount(costs.fn)} a miss and ${amount(costs.fp)} a false alarm.`;
  }
  if (!cheapestIsKnown()) return "";
  if (cheapest === place) return "This is the cheapest threshold at these costs.";
  return `Cheapest at these costs: ${rule(curve.stops[cheapest])}, for ${amount(costOf(curve.stops[cheapest]))}.`;
}

function showStop(index) {
  place = Math.max(0, Math.min(index, curve.stops.length - 1));
  const stop = curve.stops[place];
  const cheapest = cheapestPlace();
  slider.value = sliderValue(place);
  slider.ariaValueText = rule(stop);
  byId("rule").textContent = `F${rule(stop).slice(1)}`;
  for (const count of ["tp", "fp", "tn", "fn"]) byId(count).textContent = amount(stop[count]);
  for (const rate of ["recall", "precision", "specificity", "flagged_rate"]) byId(rate).textContent = percent(stop[rate]);
  for (const rate of ["recall", "precision", "specificity"]) {
    const [low, high] = [stop[`${rate}_low`], stop[`${rate}_high`]];
    byId(`${rate}-interval`).textContent = low === null ? "" : `${percent(low)} to ${percent(high)}`;
  }
  byId("total-cost").textContent = amount(costOf(stop));
  byId("advice").textContent = advice(cheapest);
  byId("use-cheapest").hidden = cheapest === place || !cheapestIsKnown();
  byId("reset").hidden = place === curve.start && costs === report.costs;
  redraw(markCharts);
}

function followsCosts() {
  return costs !== report.costs && !report.thresholdIsGiven && cheapestIsKnown();
}

function showCurve(index) {
  curve = report.curves[index];
  slider.max = curve.stops.length - 1;
  if (byId("curve")) byId("curve").selectedIndex = index;
  document.querySelectorAll(".findings").forEach((findings, own) => (findings.hidden = own !== index));
  document.querySelectorAll("#overview tbody tr").forEach((row, own) => row.classList.toggle("chosen", own === index));
  redraw(drawCharts);
  showStop(followsCosts() ? cheapestPlace() : curve.start);
}

function readCosts() {
  if (Object.values(costInputs).every((input) => input.validity.valid)) {
    costs = { ...costs, fn: costInputs.fn.valueAsNumber, fp: costInputs.fp.valueAsNumber };
  }
  showStop(followsCosts() ? cheapestPlace() : place);
}

function resetCosts() {
  costs = report.costs;
  for (const [count, input] of Object.entries(costInputs)) input.value = costs[count];
}

slider.addEventListener("input", () => showStop(sliderValue(slider.valueAsNumber)));
byId("lower").addEventListener("click", () => showStop(sliderValue(slider.valueAsNumber - 1)));
byId("higher").addEventListener("click", () => showStop(sliderValue(slider.valueAsNumber + 1)));
byId("use-cheapest").addEventListener("click", () => showStop(cheapestPlace()));
byId("reset").addEventListener("click", () => {
  resetCosts();
  showStop(curve.start);
});
byId("curve")?.addEventListener("change", (event) => showCurve(event.target.selectedIndex));
Object.values(costInputs).forEach((input) => input.addEventListener("input", readCosts));
document.querySelectorAll("#overview tbody tr").forEach((row, index) => row.addEventListener("click", () => showCurve(index)));
document.querySelectorAll(".copy").forEach((button) => button.addEventListener("click", async () => {
  const sql = button.closest("details").querySelector("pre");
  getSelection().selectAllChildren(sql);
  await navigator.clipboard?.writeText(sql.textContent);
}));

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  // A phone fires this whenever its address bar slides away.
  if (innerWidth !== drawnWidth) redraw(drawCharts);
  drawnWidth = innerWidth;
});

resetCosts();
showCurve(report.start);
