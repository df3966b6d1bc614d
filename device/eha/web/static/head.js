// Paints the drawn head on a square canvas. The drawing is eha.puppet's rig; this file only poses and paints it,
// in the order that eha.puppet.figure does. A test holds the two pictures equal.

const DIRECTIONS = Array.from({ length: 64 }, (_, n) => [Math.cos((n * Math.PI) / 32), Math.sin((n * Math.PI) / 32)]);
const SMALL_BLUR_PX = 0.87; // the standard deviation that `shade` gives on its small canvas
const LONGEST_BLEND_S = 0.5; // frames further apart than this are not blended

let loading;

function weightedSum(rows, weights) {
  const sum = Float32Array.from(rows[0]);
  weights.forEach((weight, n) => {
    const row = rows[n + 1];
    if (weight) for (let i = 0; i < sum.length; i++) sum[i] += weight * row[i];
  });
  return sum;
}

function silhouette(points, rounding) {
  return DIRECTIONS.map(([dx, dy]) => {
    const reach = points.map(([x, y]) => (x * dx + y * dy) / rounding);
    const furthest = Math.max(...reach);
    let [sumX, sumY, total] = [0, 0, 0];
    reach.forEach((value, n) => {
      if (value < furthest - 10) return;
      const weight = Math.exp(value - furthest);
      [sumX, sumY, total] = [sumX + weight * points[n][0], sumY + weight * points[n][1], total + weight];
    });
    return [sumX / total, sumY / total];
  });
}

function area({ points }) {
  const twice = points.reduce((sum, [x, y], n) => sum + x * points.at(n - 1)[1] - y * points.at(n - 1)[0], 0);
  return Math.abs(twice) / 2;
}

function fringe(hairline, [rx, ry]) {
  const across = hairline.map(([x, y]) => x * rx + y * ry);
  const [first, last] = [Math.min, Math.max].map((pick) => across.indexOf(pick(...across)));
  const line = first < last ? hairline.slice(first, last + 1) : hairline;
  const beyond = ([x, y], out, up) => [x + out * rx + up * ry, y + out * ry - up * rx];
  const [start, end] = [line[0], line.at(-1)];
  return [...line, beyond(end, 62, 0), beyond(end, 62, 250), beyond(start, -62, 250), beyond(start, -62, 0)];
}

function shapes(rig, pose) {
  const [turn, pulls] = [pose.slice(0, 9), pose.slice(9)];
  const [solid, opacities] = [weightedSum(rig.points, pulls), weightedSum(rig.opacities, pulls)];
  const place = (n) => {
    const [x, y, z] = rig.pivot.map((pivot, axis) => solid[3 * n + axis] / rig.stepsPerMm - pivot);
    return [0, 1].map((row) => turn[3 * row] * x + turn[3 * row + 1] * y + turn[3 * row + 2] * z + rig.pivot[row]);
  };
  const marks = rig.marks.map(([layer, colour, start, stop], n) => {
    const points = Array.from({ length: stop - start }, (_, i) => place(start + i));
    const round = layer === "skull" || layer === "hair";
    return { layer, colour, opacity: opacities[n], points: round ? silhouette(points, rig.rounding) : points };
  });
  const layers = (...names) => names.flatMap((name) => marks.filter((m) => m.layer === name && m.opacity > 0.02));

  const outline = layers("skull")[0].points;
  const [midX, midY] = [0, 1].map((axis) => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length);
  const lit = outline.map(([x, y]) => [midX + 0.86 * (x - midX) + 6 * turn[2], midY + 0.94 * (y - midY) + 6 * turn[5]]);
  const right = [turn[0], turn[3]].map((part) => part / Math.hypot(turn[0], turn[3]));
  const hair = { points: fringe(layers("hairline")[0].points, right), colour: "hair" };
  const openings = ["eye+", "eye-", "mouth"]
    .map((name) => layers(name))
    .filter(([rim]) => area(rim) > rig.shut)
    .map(([rim, ...inside]) => ({ ...rim, inside }));
  const head = {
    points: outline,
    colour: "side",
    shading: [{ points: lit, colour: "skin" }, ...layers("shading")],
    inside: [...layers("skin", "lips"), ...openings, ...layers("lashes"), hair, ...layers("strands")],
  };
  const body = rig.body.map(([colour, points]) => ({ colour, points }));
  body.at(-1).shading = [{ points: outline.map(([x, y]) => [x, y + 10]), colour: "shade", opacity: 0.6 }];
  const [near, far] = turn[6] > 0 ? ["ear+", "ear-"] : ["ear-", "ear+"];
  return [...body, ...layers("behind", "hair", far), head, ...layers(near)];
}

/** The number of the last of `times` that is not after `time`. */
export function frameAt(times, time) {
  return Math.max(times.findLastIndex((t) => t <= time), 0);
}

function poseAt({ times, poses }, time) {
  const n = frameAt(times, time);
  const [before, after, gap] = [poses[n], poses[n + 1], times[n + 1] - times[n]];
  if (!before || !after || gap > LONGEST_BLEND_S) return before;
  return before.map((value, i) => value + ((after[i] - value) * (time - times[n])) / gap);
}

export class Head {
  #rig;
  #pen;
  #small;

  /** A head on `canvas`, in one of eha.puppet's skins. */
  static async on(canvas, skin) {
    loading ??= fetch("/head.json").then((response) => response.json());
    return new Head(canvas, await loading, skin);
  }

  constructor(canvas, rig, skin) {
    this.skin = skin ?? rig.skin;
    this.#rig = rig;
    this.#pen = canvas.getContext("2d");
    this.#small = document.createElement("canvas").getContext("2d");
    this.#small.canvas.width = this.#small.canvas.height = Math.round((rig.side * SMALL_BLUR_PX) / rig.blur);
  }

  /** Draw the film at one moment. The canvas is blank where the film has no face. */
  show(film, time) {
    const { canvas } = this.#pen;
    canvas.width = canvas.height = Math.round((canvas.clientWidth || this.#rig.side) * Math.min(devicePixelRatio, 2));
    const pose = poseAt(film, time);
    if (pose) this.#paint(this.#inMillimetres(this.#pen), shapes(this.#rig, pose));
  }

  #inMillimetres(pen) {
    const scale = pen.canvas.width / this.#rig.side;
    pen.setTransform(scale, 0, 0, scale, ...this.#rig.origin.map((value) => value * scale));
    return pen;
  }

  #paint(pen, layer) {
    for (const { points, colour, opacity = 1, shading, inside } of layer) {
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x, y);
      pen.globalAlpha = Math.min(opacity, 1);
      pen.fillStyle = this.#rig.palettes[this.skin][colour];
      pen.fill();
      if (!shading && !inside) continue;
      pen.save();
      pen.clip();
      if (shading) this.#shade(pen, shading);
      this.#paint(pen, inside ?? []);
      pen.restore();
    }
  }

  // Safari's canvas has no blur. Shading is painted small, smeared by half a pixel each way, and enlarged.
  #shade(pen, shading) {
    const small = this.#small;
    const { side, origin } = this.#rig;
    small.canvas.width += 0; // clears the pixels and the settings
    this.#paint(this.#inMillimetres(small), shading);
    small.resetTransform();
    Object.assign(small, { globalAlpha: 1, globalCompositeOperation: "copy" });
    for (const shift of [0.5, -0.5]) small.drawImage(small.canvas, shift, shift);
    pen.drawImage(small.canvas, -origin[0], -origin[1], side, side);
  }
}
