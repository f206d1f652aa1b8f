/** The fields of a line: label, operation, size, operands and comment. */

import { InputError } from "../../machine.ts";
import { NAME, QUOTED } from "./expression.ts";
import { isInstruction } from "./instructions.ts";
import { memoised } from "./memo.ts";

export interface Fields {
  readonly label?: string;
  /** As written, without its size. Empty on a line with no operation. */
  readonly operation: string;
  /** In lower case. Empty if none is written. */
  readonly size: string;
  readonly operands: readonly string[];
}

/** A label starts in the first column, ends in a colon, or is being given a value. */
const LABEL = new RegExp(String.raw`^(?:\s*(${NAME})(?:::?|(?=\s*=|\s+(?:equ|set)\s))|(${NAME})(?=[\s;]|$))`, "i");
const OPERATION = /^\s*(?:(=)|([A-Za-z_]\w*)(?:\.(\w+))?(?=[\s;]|$)|(?=[;*]|$))\s*/;
const PIECE = new RegExp(String.raw`${QUOTED}|\s+|[\w.$]+|.`, "gs");
const ENDS_IN_REGISTER = /(?<![\w$.])(?:[ad][0-7]|sp|pc|sr|ccr)(?:\.[wl])?(?:\)\+?)?$/i;
const ENDS_IN_OPERATOR = /(?:[-+/&|^!<>=,#~]|[\w)'"]\s*[*%])$/;
const MOST_LINES_KEPT = 10_000;

/** A comment needs no semicolon, so a blank ends the operands unless a comma or an operator carries them on. */
function carriesOn(operand: string, next: string): boolean {
  const end = operand.slice(-16);
  if (operand === "" || next === ",") return true;
  return !ENDS_IN_REGISTER.test(end) && (ENDS_IN_OPERATOR.test(end) || /^[-+*/%&|^!<>=]$/.test(next));
}

function splitOperands(text: string): string[] {
  const pieces = text.match(PIECE) ?? [];
  const operands: string[] = [];
  let operand = "";
  let brackets = 0;
  // A macro's argument may be put in angle brackets to keep its commas and blanks.
  let angled = false;
  for (const [index, piece] of pieces.entries()) {
    if (piece === "<" && operand === "") angled = true;
    if (piece === ">") angled = false;
    const enclosed = angled || brackets > 0;
    if (piece === ";") break;
    if (piece.trim() === "" && !enclosed) {
      if (!carriesOn(operand, pieces[index + 1] ?? "")) break;
    } else if (piece === "," && !enclosed) {
      operands.push(operand);
      operand = "";
    } else {
      if (piece === "(") brackets++;
      if (piece === ")") brackets--;
      operand += piece;
    }
  }
  return operand === "" && operands.length === 0 ? [] : [...operands, operand];
}

/** The operation alone, in lower case. It never fails, so it serves for lines that are only being passed over. */
export function operationOf(text: string): string {
  return /^(?:\s*[^\s;*:]+::?|[^\s;*]*\s)\s*(\w+)/.exec(text)?.[1]?.toLowerCase() ?? "";
}

function fieldsOf(text: string): Fields {
  const label = LABEL.exec(text);
  const afterLabel = text.slice(label?.[0].length ?? 0);
  const found = OPERATION.exec(afterLabel);
  const [name = ""] = label?.[2]?.toLowerCase().split(".") ?? [];
  if (isInstruction(name) && (!found || /^(rt.|nop)$/.test(name))) {
    throw new InputError(`only a label starts a line, so put a blank before ${label![2]}`);
  }
  if (!found) throw new InputError(`${afterLabel.trim().split(/\s/)[0]} is not a label or an instruction`);
  const operation = found[1] ?? found[2] ?? "";
  return {
    label: label?.[1] ?? label?.[2],
    operation,
    size: found[3]?.toLowerCase() ?? "",
    operands: operation ? splitOperands(afterLabel.slice(found[0].length)) : [],
  };
}

/** Generated code repeats its lines, and a mutant has nearly all of the last one's. */
export const splitLine = memoised(MOST_LINES_KEPT, fieldsOf);
