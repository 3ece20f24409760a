// Where labels and lines go in the band between the sentences.

/** Centres as near as can be to those wanted, for items that must not overlap and should stay within `length`. */
export function spread(items, length, gap) {
  const runs = [];
  const place = (members) => {
    let size = 0;
    let sum = 0;
    for (const item of members) {
      sum += item.wanted - size - item.size / 2;
      size += item.size + gap;
    }
    return { members, size, start: Math.max(0, Math.min(sum / members.length, length - size + gap)) };
  };
  for (const item of items.toSorted((a, b) => a.wanted - b.wanted)) {
    let run = place([item]);
    while (runs.length && runs.at(-1).start + runs.at(-1).size > run.start) {
      run = place([...runs.pop().members, ...run.members]);
    }
    runs.push(run);
  }
  const centres = new Map();
  for (const { members, start } of runs) {
    members.reduce((at, item) => (centres.set(item, at + item.size / 2), at + item.size + gap), start);
  }
  return items.map((item) => centres.get(item));
}

/** An S-curve between two points, each `[along, across]` the band. */
export function curve(from, to, upright) {
  const middle = (from[1] + to[1]) / 2;
  const points = [from, [from[0], middle], [to[0], middle], to];
  const [start, ...rest] = points.map((point) => (upright ? point.toReversed() : point).map((n) => n.toFixed(1)));
  return `M${start}C${rest.join(" ")}`;
}
