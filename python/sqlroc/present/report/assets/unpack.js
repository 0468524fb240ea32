const byId = (id) => document.getElementById(id);

function unpacked(id) {
  const packed = new Blob([Uint8Array.from(atob(byId(id).textContent), (byte) => byte.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// A table travels as its field names once, and then each row's values.
function revived(key, value) {
  if (key !== "stops" && key !== "rows") return value;
  return value.values.map((row) => Object.fromEntries(value.fields.map((name, index) => [name, row[index]])));
}

document.body.ariaBusy = "true";
const report = JSON.parse(await unpacked("data"), revived);
