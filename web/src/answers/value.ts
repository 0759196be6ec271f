/** A partisan value, and its thermograph. */

import { type Child, element, svgElement } from "../dom";
import type { Corner, PartisanValue } from "../solver/json";
import { text } from "../text";
import { code, facts } from "./parts";

const [WIDTH, HEIGHT, MARGIN] = [420, 200, 28];

export function partisanValue(answer: PartisanValue): Child[] {
  return [
    element(
      "p",
      { className: "statement win" },
      element("span", {}, text.classes[answer.class]),
      code(answer.value),
    ),
    facts(
      [text.mean, answer.mean],
      [text.temperature, answer.temperature],
      [text.stops, `${answer.left_stop}, ${answer.right_stop}`],
    ),
    thermograph(answer),
  ];
}

function approximately(fraction: string): number {
  const [numerator, denominator = "1"] = fraction.split("/");
  return Number(numerator) / Number(denominator);
}

/** By custom, larger values are to the left. */
function thermograph(answer: PartisanValue): SVGElement | undefined {
  const [left, right] = [approximately(answer.left_stop), approximately(answer.right_stop)];
  const top = 1.3 * approximately(answer.temperature);
  // A game that isn't hot has only a mast.
  if (!(left > right && top > 0 && Number.isFinite(left - right + top))) return undefined;
  const x = (stop: string): number =>
    MARGIN + ((left - approximately(stop)) / (left - right)) * (WIDTH - 2 * MARGIN);
  const y = (tax: number): number => HEIGHT - MARGIN - (tax / top) * (HEIGHT - MARGIN);
  const wall = (corners: Corner[], side: string): SVGElement => {
    const points = corners.map(([tax, stop]) => `${x(stop)},${y(approximately(tax))}`);
    return svgElement("polyline", {
      class: side,
      points: `${points.join(" ")} ${x(answer.mean)},${y(top)}`,
    });
  };
  const label = (stop: string): SVGElement =>
    svgElement("text", { x: x(stop), y: HEIGHT - 8, "text-anchor": "middle" }, stop);
  return svgElement(
    "svg",
    {
      class: "thermograph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": text.thermograph,
    },
    svgElement("line", { x1: 0, x2: WIDTH, y1: y(0), y2: y(0) }),
    wall(answer.thermograph.right, "right"),
    wall(answer.thermograph.left, "left"),
    label(answer.left_stop),
    label(answer.right_stop),
    svgElement(
      "text",
      { x: x(answer.mean) + 8, y: y(approximately(answer.temperature)) },
      `t = ${answer.temperature}`,
    ),
  );
}
