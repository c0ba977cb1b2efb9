// Decodes a host's "xn--" labels (RFC 3492, section 6.2), which browsers do not offer to pages.

const BASE = 36,
  T_MIN = 1,
  T_MAX = 26,
  SKEW = 38,
  DAMP = 700;
const DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";

export const unicodeHost = (host) =>
  host
    .split(".")
    .map((label) => (label.startsWith("xn--") && label.length < 64 && decode(label.slice(4))) || label)
    .join(".");

function decode(code) {
  const split = code.lastIndexOf("-");
  const letters = [...code.slice(0, Math.max(split, 0))];
  let point = 128,
    place = 0,
    bias = 72;
  for (let at = split + 1; at < code.length; place++) {
    const before = place;
    for (let weight = 1, k = BASE; ; k += BASE) {
      const digit = DIGITS.indexOf(code[at++]);
      if (digit < 0) return null;
      place += digit * weight;
      const threshold = Math.min(Math.max(k - bias, T_MIN), T_MAX);
      if (digit < threshold) break;
      weight *= BASE - threshold;
    }
    const count = letters.length + 1;
    bias = adapt(place - before, count, before === 0);
    point += Math.floor(place / count);
    place %= count;
    if (!(point <= 0x10ffff)) return null;
    letters.splice(place, 0, String.fromCodePoint(point));
  }
  return letters.join("");
}

function adapt(step, count, isFirst) {
  let delta = Math.floor(step / (isFirst ? DAMP : 2));
  delta += Math.floor(delta / count);
  let k = 0;
  for (; delta > ((BASE - T_MIN) * T_MAX) / 2; k += BASE) delta = Math.floor(delta / (BASE - T_MIN));
  return k + Math.floor(((BASE - T_MIN + 1) * delta) / (delta + SKEW));
}
