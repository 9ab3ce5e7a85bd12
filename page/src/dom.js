// Builds elements. A string only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

export function make(tag, { color, ...properties } = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (color) element.style.setProperty("--color", color);
  element.append(...children);
  return element;
}

export const quiet = (text, tag = "p") => make(tag, { className: "quiet" }, text);

// Marks the one chosen among a row of buttons.
export function press(row, value) {
  for (const button of row.children) button.ariaPressed = button.value === String(value);
}

// A cleared context in CSS pixels, sharp on any screen.
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height, rem: parseFloat(getComputedStyle(canvas).fontSize) };
}

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
