// The tables of models and of groups. A line has its name, its part's areas and its figures at its threshold.

const rateColumn = (title, rate) => ({ title, value: rate, text: (line) => line[rate] === null ? "-" : percent(line[rate]), note: (line) => range(line, rate) });
const amountColumn = (title, value) => ({ title, value, text: (line) => amount(line[value]) });
const AUC_COLUMN = { title: "AUC", value: "auc", text: (line) => line.aucText, note: (line) => line.aucInterval.replace(/^-$/, "") };
const RATE_COLUMNS = [rateColumn("Recall", "recall"), rateColumn("Specificity", "specificity"), rateColumn("Precision", "precision")];

const TABLES = {
  curves: {
    columns: [
      AUC_COLUMN,
      { title: "Average precision", value: "average_precision", text: (line) => line.averagePrecisionText },
      { title: "Threshold", text: (line) => line.threshold },
      ...RATE_COLUMNS,
      amountColumn("Total cost", "total_cost"),
    ],
    lines: (state) => report.curves.map((curve, index) => ({
      ...curve.parts[0],
      ...figuresOf(state, curve.parts[0], state.places[index]),
      name: curve.name,
      threshold: curve.stops[state.places[index]].text,
      isChosen: index === state.curve,
      choose: (now) => withCurve(now, index),
    })),
  },
  parts: {
    columns: [
      AUC_COLUMN,
      ...RATE_COLUMNS,
      amountColumn("Cost a case", "expected_cost"),
      amountColumn("Positives", "n_positive"),
      amountColumn("Negatives", "n_negative"),
    ],
    lines: (state) => curveOf(state).parts.map((part, index) => ({
      ...part,
      ...figuresOf(state, part, placeOf(state)),
      staysFirst: index === 0,
      isChosen: index === state.part,
      choose: (now) => ({ ...now, part: index }),
    })),
  },
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// What is undefined comes last either way.
function inOrder(lines, order) {
  if (!order) return lines;
  const rank = (line) => (line.staysFirst ? 0 : line[order.column] === null ? 2 : 1);
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  return lines.toSorted((a, b) => rank(a) - rank(b) || (order.isDescending ? -1 : 1) * compare(a[order.column], b[order.column]));
}

function drawTable(table, state, change) {
  const name = table.dataset.table;
  const [lines, order] = [TABLES[name].lines(state), state.order[name]];
  const columns = TABLES[name].columns.filter((column) => !column.value || column.value in lines[0]);
  const button = (id, text, action) => element("button", { id: `${name}-${id}`, type: "button", onclick: () => change(action) }, text);
  const heading = ({ title, value }) => element(
    "th",
    { scope: "col", ariaSort: value && value === order?.column ? (order.isDescending ? "descending" : "ascending") : null },
    value ? button(value, title, (now) => sortedBy(now, name, value)) : title,
  );
  const row = (line) => element(
    "tr",
    { className: line.isChosen ? "chosen" : "" },
    element("th", { scope: "row" }, button(`line-${lines.indexOf(line)}`, line.name, line.choose), line.isWeak && element("mark", {}, "weak")),
    ...columns.map((column) => element("td", {}, column.text(line), column.note && element("small", {}, column.note(line)))),
  );
  const focused = document.activeElement.id;
  table.replaceChildren(
    element("thead", {}, element("tr", {}, ...[{ title: "Name", value: "name" }, ...columns].map(heading))),
    element("tbody", {}, ...inOrder(lines, order).map(row)),
  );
  if (focused.startsWith(`${name}-`)) byId(focused)?.focus();
}
