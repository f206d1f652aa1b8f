/** Follows the packets that the system's consoles are sent: the shell's, and any CON: or RAW: window. */

import { latin1Text } from "../characters.ts";
import { Action, Packet } from "../dos/structures.ts";
import { ExecBase, type GuestMemory, MsgPort, NODE_NAME, openCount, stringAt, tasksOf } from "./exec.ts";

const HANDLER_NAMES = ["CON", "RAW"];
/** How a program can get keys from the system with neither a window's port nor a console. */
const OTHER_INPUTS = ["input.device", "keyboard.device", "console.device", "lowlevel.library", "commodities.library"];
/** Several times what a screen holds. */
const MOST_PRINTED = 10_000;

/** All the consoles as one. It is never changed in place. */
export interface Consoles {
  /** How often input has been asked for, and the packets that still wait for it. */
  readonly requests: number;
  readonly waiting: readonly number[];
  /** In raw mode a console shows nothing of what is typed. */
  readonly isRaw: boolean;
  /** The end of what they have been given to print. */
  readonly printed: string;
}

export const UNUSED_CONSOLES: Consoles = { requests: 0, waiting: [], isRaw: false, printed: "" };

const isHandler = (memory: GuestMemory, task: number): boolean =>
  HANDLER_NAMES.includes(stringAt(memory, memory.long(task + NODE_NAME)));

/** How many times the other sources of input are open. Each console opens console.device for itself. */
export function otherInputsOpen(memory: GuestMemory, exec: number): number {
  const tasks = new Set([memory.long(exec + ExecBase.thisTask), ...tasksOf(memory, exec)]);
  const handlers = [...tasks].filter((task) => isHandler(memory, task));
  return OTHER_INPUTS.reduce((sum, name) => sum + openCount(memory, exec, name), -handlers.length);
}

/** Call as anything calls PutMsg. A packet is answered by sending it back. */
export function afterPutMsg(memory: GuestMemory, consoles: Consoles, port: number, message: number): Consoles {
  const { requests, waiting, printed } = consoles;
  const packet = memory.long(message + NODE_NAME);
  if (waiting.includes(packet)) return { ...consoles, waiting: waiting.filter((each) => each !== packet) };
  if (memory.long(packet + Packet.link) !== message) return consoles;
  if (!isHandler(memory, memory.long(port + MsgPort.sigTask))) return consoles;
  const argument = (index: number): number => memory.long(packet + Packet.arg1 + 4 * index);
  switch (memory.long(packet + Packet.type)) {
    case Action.read:
    case Action.waitChar:
      return { ...consoles, requests: requests + 1, waiting: [...waiting, packet] };
    case Action.screenMode:
      return { ...consoles, isRaw: argument(0) !== 0 };
    case Action.write: {
      const text = latin1Text(memory.read(argument(1), Math.min(argument(2), MOST_PRINTED)));
      return { ...consoles, printed: (printed + text).slice(-MOST_PRINTED) };
    }
    default:
      return consoles;
  }
}
