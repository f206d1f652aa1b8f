/** Intuition's structures in guest memory, as in intuition/intuitionbase.h and intuition/intuition.h. */

import { execBase, findLibrary, type GuestMemory, nodesOf, Task, TS_WAIT } from "./exec.ts";

const IntuitionBase = { activeWindow: 52 } as const;
const Gadget = { type: 16 } as const;
const [GTYP_SYSTYPEMASK, GTYP_CLOSE] = [0x00f0, 0x0080];
const GTYP_SYSGADGET = 0x8000;
const MOST_GADGETS = 32;
const Window = { firstRequest: 36, firstGadget: 62, idcmpFlags: 82, userPort: 86 } as const;
const MsgPort = { sigBit: 15, sigTask: 16, msgList: 20 } as const;
const IntuiMessage = { class: 20, code: 24 } as const;
const Idcmp = { mouseButtons: 0x8, rawKey: 0x400, vanillaKey: 0x200000 } as const;
const IECODE_UP_PREFIX = 0x80;

/** Or 0. */
export function activeWindow(memory: GuestMemory): number {
  const exec = execBase(memory);
  const intuition = exec && findLibrary(memory, exec, "intuition.library");
  return intuition ? memory.long(intuition + IntuitionBase.activeWindow) : 0;
}

/** Whether the active window has asked to be sent keys. */
export function windowTakesKeys(memory: GuestMemory): boolean {
  const window = activeWindow(memory);
  return window !== 0 && (memory.long(window + Window.idcmpFlags) & (Idcmp.rawKey | Idcmp.vanillaKey)) !== 0;
}

/** Where the active window is sent its messages, or 0. */
export function activePort(memory: GuestMemory): number {
  const window = activeWindow(memory);
  return window && memory.long(window + Window.userPort);
}

/** Whether the active window is this task's, has asked for no keys, and has no requester or gadget that could take them. */
export function windowDropsKeys(memory: GuestMemory, task: number): boolean {
  const [window, port] = [activeWindow(memory), activePort(memory)];
  if (!port || memory.long(port + MsgPort.sigTask) !== task || windowTakesKeys(memory)) return false;
  const isSystems = (gadget: number): boolean => (memory.word(gadget + Gadget.type) & GTYP_SYSGADGET) !== 0;
  return gadgetsOf(memory, window).every(isSystems) && memory.long(window + Window.firstRequest) === 0;
}

/** The gadget looks and moves as before, but no longer closes the window. */
export function disarmCloseGadget(memory: GuestMemory, window: number): void {
  for (const gadget of gadgetsOf(memory, window)) {
    const type = memory.word(gadget + Gadget.type);
    if ((type & GTYP_SYSTYPEMASK) === GTYP_CLOSE) memory.write(gadget + Gadget.type + 1, [type & 0x0f]);
  }
}

function gadgetsOf(memory: GuestMemory, window: number): number[] {
  const gadgets: number[] = [];
  for (let at = memory.long(window + Window.firstGadget); at && gadgets.length < MOST_GADGETS; at = memory.long(at))
    gadgets.push(at);
  return gadgets;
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
    return kind === Idcmp.vanillaKey || ((kind === Idcmp.rawKey || kind === Idcmp.mouseButtons) && isDown);
  }).length;
}
