// The charts. They are drawn afresh for another model, group or width, and otherwise only their data changes.

let views = {};
let drawnFor;
let wanted;
let drawing = unpacked("vega-library").then((library) => document.head.append(element("script", {}, library)));

function pointOf(state, line, place) {
  const [stop, figures] = [line.curve.stops[place], figuresOf(state, line.part, place)];
  return { ...figures, curve: line.name, order: place, at: stop.at, threshold: stop.rule, cost: figures.total_cost };
}

function drawn(state, lines) {
  return {
    names: lines.map((line) => line.name),
    points: lines.flatMap((line) => line.curve.stops.map((_, place) => pointOf(state, line, place))).filter((point) => point.at !== null),
    marked: lines.map((line) => pointOf(state, line, state.places[report.curves.indexOf(line.curve)])),
  };
}

// The models in the shown group, or else the groups, while each can have its own colour.
function rivalsOf(state) {
  const [curve, { name }] = [curveOf(state), curveOf(state).parts[state.part]];
  if (report.curves.length > 1) {
    const models = report.curves.length <= report.mostLines ? report.curves : [curve];
    const partOf = (model) => (state.part ? model.parts.findLast((part) => part.name === name) : model.parts[0]);
    return models.filter(partOf).map((model) => ({ curve: model, part: partOf(model), name: model.name }));
  }
  const isShown = (_, index) => index === 0 || index === state.part || (!state.part && curve.parts.length <= report.mostLines);
  return curve.parts.filter(isShown).map((part) => ({ curve, part, name: curve.parts.length > 1 ? part.name : curve.name }));
}

// Flagging everybody or nobody can cost so much that the valley would not show.
function costTop({ points, marked }) {
  const costs = points.map((point) => point.cost);
  const [highest, cut] = [Math.max(...costs, marked[0].cost), 2 * Math.min(costs[0], costs.at(-1))];
  return 1.05 * (cut > 0 ? Math.min(highest, Math.max(cut, marked[0].cost)) : highest) || 1;
}

function chartsOf(state) {
  const [curve, part] = [curveOf(state), curveOf(state).parts[state.part]];
  const rivals = rivalsOf(state).filter((line) => line.part.auc !== null);
  const titled = (area, field) => drawn(state, rivals.map((line) => ({ ...line, name: `${line.name} (${area} ${line.part[field]})` })));
  const [alone, pr] = [drawn(state, [{ curve, part, name: curve.name }]), titled("AP", "averagePrecisionText")];
  // Where nobody is flagged, the mark sits where the line starts.
  for (const mark of pr.marked) mark.precision ??= pr.points.find((point) => point.curve === mark.curve && point.precision !== null).precision;
  const moving = {
    roc: part.auc !== null && { ...titled("AUC", "aucText"), extra: state.part ? [] : report.crossings },
    pr: part.auc !== null && { ...pr, extra: [{ precision: part.prevalence, label: "chance" }] },
    cost: conditionsOf(state).hasCosts && { ...alone, top: costTop(alone) },
    rates: { ...alone, names: [] },
    histogram: part.histogram.length > 0 && { marked: alone.marked, extra: part.histogram },
  };
  const drawings = Object.entries({ ...report.drawings, ...curve.drawings });
  return Object.fromEntries(drawings.filter(([id]) => moving[id] !== false).map(([id, spec]) => [id, { spec, ...moving[id] }]));
}

// Colours become the page's own variables, so that a change of theme needs no new drawing.
function inTheme(spec) {
  const colour = (key, value) => (typeof value === "string" && Object.hasOwn(themed, value) ? `var(--${themed[value]})` : value);
  return JSON.parse(JSON.stringify(spec), colour);
}

function embed(figure, { spec, names = [], top = 1, points = [], marked = [], extra = [] }) {
  const width = figure.clientWidth;
  const longest = Math.max(8, ...names.map((name) => name.length));
  const columns = Math.max(1, Math.floor((width - 50) / (24 + 6 * longest)));
  const legend = { ...report.config.legend, orient: "top", direction: "horizontal", offset: 8, columns, labelLimit: width - 90 };
  const sized = { ...spec, width, height: Math.min(250, width * 0.62), autosize: { type: "fit-x", contains: "padding" } };
  const look = inTheme({ ...sized, config: { ...report.config, legend, background: null } });
  const params = [{ name: "names", value: names }, { name: "top", value: top }];
  const options = { actions: false, renderer: "svg", mode: "vega-lite" };
  return vegaEmbed(figure.querySelector(".chart"), { ...look, params, datasets: { points, marked, extra } }, options);
}

async function drawCharts(state) {
  const charts = chartsOf(state);
  const shape = JSON.stringify([state.curve, state.part, Object.keys(charts), innerWidth]);
  if (shape === drawnFor) {
    if (charts.cost) views.cost.view.signal("top", charts.cost.top).data("points", charts.cost.points).resize();
    for (const [id, { marked }] of Object.entries(charts)) if (marked) await views[id].view.data("marked", marked).runAsync();
    return;
  }
  Object.values(views).forEach((view) => view.finalize());
  [views, drawnFor] = [{}, shape];
  for (const figure of document.querySelectorAll("figure")) figure.hidden = !charts[figure.id];
  for (const [id, chart] of Object.entries(charts)) views[id] = await embed(byId(id), chart);
}

// One drawing at a time, and no backlog while the slider is dragged.
function redraw(state) {
  document.body.ariaBusy = "true";
  wanted = state;
  drawing = drawing.then(() => wanted === state && drawCharts(state)).catch(reportError).then(() => {
    if (wanted === state) document.body.ariaBusy = "false";
  });
}
