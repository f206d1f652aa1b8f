/** Intuition's structures in guest memory, as in intuition/intuitionbase.h and intuition/intuition.h. */

import { execBase, findLibrary, type GuestMemory, MsgPort, nodesOf, Task, TS_WAIT } from "./exec.ts";

const IntuitionBase = { activeWindow: 52 } as const;
const Gadget = { type: 16 } as const;
const GTYP_SYSGADGET = 0x8000;
const LONGEST_CHAIN = 32;
const Window = {
  leftEdge: 4,
  topEdge: 6,
  width: 8,
  height: 10,
  firstRequest: 36,
  screen: 46,
  borderLeft: 54,
  borderTop: 55,
  borderRight: 56,
  borderBottom: 57,
  firstGadget: 62,
  idcmpFlags: 82,
  userPort: 86,
} as const;
const Screen = { firstWindow: 4, mouseY: 16, mouseX: 18 } as const;
const IntuiMessage = { class: 20, code: 24 } as const;
const Idcmp = {
  mouseButtons: 0x8,
  gadgetDown: 0x20,
  gadgetUp: 0x40,
  menuPick: 0x100,
  closeWindow: 0x200,
  rawKey: 0x400,
  vanillaKey: 0x200000,
} as const;
/** Each of these comes of a press. Messages of raw keys and of buttons come of a release too. */
const OF_PRESSES = Idcmp.vanillaKey | Idcmp.gadgetDown | Idcmp.gadgetUp | Idcmp.menuPick | Idcmp.closeWindow;
const IECODE_UP_PREFIX = 0x80;

/** Or 0. */
export function activeWindow(memory: GuestMemory): number {
  const exec = execBase(memory);
  const intuition = exec && findLibrary(memory, exec, "intuition.library");
  return intuition ? memory.long(intuition + IntuitionBase.activeWindow) : 0;
}

function asksFor(memory: GuestMemory, classes: number): boolean {
  const window = activeWindow(memory);
  return window !== 0 && (memory.long(window + Window.idcmpFlags) & classes) !== 0;
}

/** Whether the active window has asked to be sent them. */
export const windowTakesKeys = (memory: GuestMemory): boolean => asksFor(memory, Idcmp.rawKey | Idcmp.vanillaKey);
export const windowTakesClicks = (memory: GuestMemory): boolean => asksFor(memory, Idcmp.mouseButtons | Idcmp.gadgetUp);

/** Where the active window is sent its messages, or 0. */
export function activePort(memory: GuestMemory): number {
  const window = activeWindow(memory);
  return window && memory.long(window + Window.userPort);
}

/** A console's window has no port, since console.device takes its keys. */
export const consoleIsActive = (memory: GuestMemory): boolean => activeWindow(memory) !== 0 && !activePort(memory);

/** Whether the active window has a port, and no requester or gadget of its own that could take input in its place. */
export function windowIsPlain(memory: GuestMemory): boolean {
  const window = activeWindow(memory);
  const isSystems = (gadget: number): boolean => (memory.word(gadget + Gadget.type) & GTYP_SYSGADGET) !== 0;
  return (
    activePort(memory) !== 0 && gadgetsOf(memory, window).every(isSystems) && !memory.long(window + Window.firstRequest)
  );
}

/** Whether the pointer has been moved to the active window's border or beyond it, where a click may be for Intuition. */
export function pointsAway(memory: GuestMemory): boolean {
  const window = activeWindow(memory);
  const [x, y] = pointerOf(memory, window);
  const isWithin = (at: number, edge: number, size: number, before: number, after: number): boolean => {
    const offset = at - memory.word(window + edge);
    return offset >= memory.byte(window + before) && offset < memory.word(window + size) - memory.byte(window + after);
  };
  const isInside =
    isWithin(x, Window.leftEdge, Window.width, Window.borderLeft, Window.borderRight) &&
    isWithin(y, Window.topEdge, Window.height, Window.borderTop, Window.borderBottom);
  return !isInside && hasMoved([x, y]);
}

/** Whether the pointer is still at the corner where it starts, and no window with a port is there. */
export function pointsAtNothing(memory: GuestMemory): boolean {
  const active = activeWindow(memory);
  if (!active || hasMoved(pointerOf(memory, active))) return false;
  const isAtCorner = (window: number): boolean =>
    !hasMoved([memory.word(window + Window.leftEdge), memory.word(window + Window.topEdge)]);
  const windows = chainAt(memory, memory.long(active + Window.screen) + Screen.firstWindow);
  return !windows.some((window) => memory.long(window + Window.userPort) && isAtCorner(window));
}

function pointerOf(memory: GuestMemory, window: number): [x: number, y: number] {
  const screen = memory.long(window + Window.screen);
  return [memory.word(screen + Screen.mouseX), memory.word(screen + Screen.mouseY)];
}

const hasMoved = (pointer: readonly number[]): boolean => pointer.some((at) => at !== 0);

const gadgetsOf = (memory: GuestMemory, window: number): number[] => chainAt(memory, window + Window.firstGadget);

/** Windows and gadgets begin with the address of the next. */
function chainAt(memory: GuestMemory, first: number): number[] {
  const chain: number[] = [];
  for (let at = memory.long(first); at && chain.length < LONGEST_CHAIN; at = memory.long(at)) chain.push(at);
  return chain;
}

/** Whether the active window's task sleeps until that has a message. */
export function awaitsMessage(memory: GuestMemory): boolean {
  const port = activePort(memory);
  const task = port && memory.long(port + MsgPort.sigTask);
  if (!task || memory.byte(task + Task.state) !== TS_WAIT) return false;
  return ((memory.long(task + Task.sigWait) >>> memory.byte(port + MsgPort.sigBit)) & 1) === 1;
}

/** The presses of keys and buttons that the active window has been sent, and its program has yet to take. */
export function queuedPresses(memory: GuestMemory): number {
  const port = activePort(memory);
  if (!port) return 0;
  return nodesOf(memory, port + MsgPort.msgList).filter((message) => {
    const kind = memory.long(message + IntuiMessage.class);
    const isDown = !(memory.word(message + IntuiMessage.code) & IECODE_UP_PREFIX);
    return (kind & (isDown ? OF_PRESSES | Idcmp.rawKey | Idcmp.mouseButtons : OF_PRESSES)) !== 0;
  }).length;
}
