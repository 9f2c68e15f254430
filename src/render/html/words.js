// Numbers and costs, in the words that the rest of ctxfs uses.

const NUMBER_FORMAT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** "1,204". */
export const number = (value) => NUMBER_FORMAT.format(value);

/** "1 layer", "1,204 layers". */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** "300–1,204", or one number if the two are the same. */
export const range = (least, most) => (least === most ? number(most) : `${number(least)}–${number(most)}`);

/** What a file costs, or what the files in a folder do. */
export function describeCost(node) {
  if (!node.children) return count(node.most, "token");
  if (node.size === 0) return "No paths";
  return `${count(node.size, "path")}, ${range(node.least, node.most)} tokens${node.size > 1 ? " each" : ""}`;
}

/** How a file or folder breaks the budget; "" if it does not. */
export function describeExcess(node) {
  if (node.over === 0) return "";
  if (node.children) return `${count(node.over, "path")} over budget`;
  return `${number(node.most - node.allowed)} over its budget of ${number(node.allowed)}`;
}

/** The cost and the excess together. */
export const describeNode = (node) => [describeCost(node), describeExcess(node)].filter(Boolean).join("; ");
