// What stays on this device. A browser may refuse storage; then it lasts until the page is closed.

const unsaved = new Map();

export function recall(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`qrvet-${name}`));
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(`qrvet-${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}
