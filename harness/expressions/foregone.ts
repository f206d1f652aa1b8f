/** Finds a condition that is true whatever the program does, as `peek(a) < 256` is. */

import { type ASTNode, serialize } from "@marcbachmann/cel-js";
import { PEEK_BYTES } from "./cel.ts";
import { resolveTerm, type Scope } from "./terms.ts";

type Range = readonly [least: number, most: number];

function rangeOf(node: ASTNode, scope: Scope): Range | undefined {
  if (node.op === "value") return typeof node.args === "bigint" ? [Number(node.args), Number(node.args)] : undefined;
  if (node.op === "-_") {
    const [least, most] = rangeOf(node.args, scope) ?? [];
    return least === undefined ? undefined : [-most!, -least];
  }
  if (node.op === "call") {
    const bytes = PEEK_BYTES[node.args[0] as keyof typeof PEEK_BYTES];
    return bytes ? [0, 2 ** (8 * bytes) - 1] : node.args[0] === "bit" ? [0, 1] : undefined;
  }
  const term = resolveTerm(node, scope);
  if (term?.kind === "param") return typeof term.value === "number" ? [term.value, term.value] : undefined;
  if (term?.kind === "field") return scope.fieldRanges?.[term.name];
  const most = term?.kind === "register" ? scope.model.debugger?.registers[term.name] : undefined;
  return most === undefined ? undefined : [0, most];
}

/** Whether `left < right`, or `left <= right` with `orEqual`, if every pair of values gives the same answer. */
function isBelow([leftLeast, leftMost]: Range, [rightLeast, rightMost]: Range, orEqual: boolean): boolean | undefined {
  if (leftMost < rightLeast || (orEqual && leftMost === rightLeast)) return true;
  return leftLeast > rightMost || (!orEqual && leftLeast === rightMost) ? false : undefined;
}

const not = (answer: boolean | undefined): boolean | undefined => (answer === undefined ? undefined : !answer);

/** The condition's value, if that is known before anything is read. */
export function foregone(node: ASTNode, scope: Scope): boolean | undefined {
  switch (node.op) {
    case "value":
      return typeof node.args === "boolean" ? node.args : undefined;
    case "!_":
      return not(foregone(node.args, scope));
    case "&&":
    case "||": {
      const sides = node.args.map((side) => foregone(side, scope));
      const deciding = node.op === "||";
      return sides.includes(deciding) ? deciding : sides.includes(undefined) ? undefined : !deciding;
    }
    case "==":
    case "!=":
    case "<":
    case "<=":
    case ">":
    case ">=": {
      const [one, other] = node.args.map((side) => (resolveTerm(side, scope) || side.op === "call") && serialize(side));
      const isSame = one && one === other && !/[-+*/%]/.test(one);
      const [left, right] = node.args.map((side): Range | undefined => (isSame ? [0, 0] : rangeOf(side, scope)));
      if (!left || !right) return undefined;
      if (node.op[0] === "<") return isBelow(left, right, node.op === "<=");
      if (node.op[0] === ">") return isBelow(right, left, node.op === ">=");
      const isEqual = isSame || (isBelow(left, right, false) || isBelow(right, left, false) ? false : undefined);
      return node.op === "==" ? isEqual : not(isEqual);
    }
    default:
      return undefined;
  }
}
