/** Exec's structures in guest memory, which are the same in every Kickstart and in AROS. */

import { latin1Text } from "../characters.ts";
import type { Memory } from "../memory.ts";

/** All that it takes to read them, from our machine or from another emulator. */
export type GuestMemory = Pick<Memory, "read" | "write" | "byte" | "word" | "long">;

const ABS_EXEC_BASE = 4;
export const ExecBase = {
  coldRebootVector: -726,
  getMsgVector: -372,
  putMsgVector: -366,
  allocMemVector: -198,
  alertVector: -108,
  chkBase: 38,
  intVects: 84,
  thisTask: 276,
  taskTrapCode: 304,
  memList: 322,
  deviceList: 350,
  libList: 378,
  taskReady: 406,
  taskWait: 420,
} as const;
export const Task = { state: 15, sigWait: 22, trapCode: 50, userData: 88 } as const;
export const MsgPort = { sigBit: 15, sigTask: 16, msgList: 20 } as const;
export const TS_WAIT = 4;
export const NT_PROCESS = 13;
const NT_LIBRARY = 9;
const LIB_OPEN_COUNT = 32;
const LIST_TAIL_PRED = 8;
const NODE_PRED = 4;
const NODE_TYPE = 8;
export const NODE_NAME = 10;
/** A program that has taken the machine over may have left a list in a loop. */
const MOST_NODES = 200;

export function setLongs(memory: GuestMemory, address: number, ...longs: number[]): void {
  memory.write(
    address,
    longs.flatMap((long) => [long >>> 24, (long >>> 16) & 0xff, (long >>> 8) & 0xff, long & 0xff]),
  );
}

/** A string that ends in a zero, or its start. */
export function stringAt(memory: GuestMemory, address: number, mostBytes = 255): string {
  let length = 0;
  while (length < mostBytes && memory.byte(address + length)) length++;
  return latin1Text(memory.read(address, length));
}

/** Nothing until Exec has set itself up, or once a program has overwritten it. */
export function execBase(memory: GuestMemory): number | undefined {
  const base = memory.long(ABS_EXEC_BASE);
  return base % 2 === 0 && memory.long(base + ExecBase.chkBase) === ~base >>> 0 ? base : undefined;
}

export function nodesOf(memory: GuestMemory, list: number): number[] {
  const nodes: number[] = [];
  for (let node = memory.long(list); node && memory.long(node) && nodes.length < MOST_NODES; node = memory.long(node))
    nodes.push(node);
  return nodes;
}

export const nodeType = (memory: GuestMemory, node: number): number => memory.byte(node + NODE_TYPE);

/** Whether Exec, or its list of libraries, is no longer whole. */
export function isOverwritten(memory: GuestMemory): boolean {
  const exec = execBase(memory);
  if (exec === undefined) return true;
  const libraries = nodesOf(memory, exec + ExecBase.libList);
  const isWhole = (node: number): boolean =>
    nodeType(memory, node) === NT_LIBRARY && memory.long(memory.long(node) + NODE_PRED) === node;
  return libraries.at(-1) !== memory.long(exec + ExecBase.libList + LIST_TAIL_PRED) || !libraries.every(isWhole);
}

/** All but the one that is running. */
export const tasksOf = (memory: GuestMemory, exec: number): number[] =>
  [ExecBase.taskReady, ExecBase.taskWait].flatMap((list) => nodesOf(memory, exec + list));

export function findLibrary(memory: GuestMemory, exec: number, name: string): number | undefined {
  return findNode(memory, exec + ExecBase.libList, name);
}

/** How many times a library or a device is open. */
export function openCount(memory: GuestMemory, exec: number, name: string): number {
  const base = findLibrary(memory, exec, name) ?? findNode(memory, exec + ExecBase.deviceList, name);
  return base === undefined ? 0 : memory.word(base + LIB_OPEN_COUNT);
}

function findNode(memory: GuestMemory, list: number, name: string): number | undefined {
  const nameOf = (node: number): string =>
    String.fromCharCode(...memory.read(memory.long(node + NODE_NAME), name.length));
  return nodesOf(memory, list).find((node) => nameOf(node) === name);
}
