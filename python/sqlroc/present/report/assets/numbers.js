// Numbers as the page writes them, and as its reader may.

function amount(value) {
  if (!Number.isFinite(value)) return "undefined";
  const digits = Number.isInteger(value) ? 0 : 2;
  const options = Math.abs(value) >= 1 || value === 0
    ? { minimumFractionDigits: digits, maximumFractionDigits: digits }
    : { maximumSignificantDigits: 3 };
  return (value + 0).toLocaleString("en-US", options);
}

function percent(value) {
  return value === null ? "undefined" : value.toLocaleString("en-US", { style: "percent", maximumSignificantDigits: 12 });
}

function range(row, rate) {
  return row[`${rate}_low`] === null ? "" : `${percent(row[`${rate}_low`])} to ${percent(row[`${rate}_high`])}`;
}

// Gives a value, or the problem. A lone comma is a decimal point, unless it could as well mark thousands.
function readNumber(typed, lowest) {
  const text = typed.replace(/\s/g, "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return { problem: `Write ${text.replace(",", "")} or ${text.replace(",", ".")}.` };
  const plain = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? text.replaceAll(",", "") : text.replace(",", ".");
  const value = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return value >= lowest && value <= 1e150 ? { value } : { problem: `Enter a number, ${amount(lowest)} or more.` };
}
