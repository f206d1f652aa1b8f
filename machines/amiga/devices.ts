/** The wiring. A device's fields are its whole state, apart from `pins`, which is what it is connected to. */

import type { M68000 } from "../m68000/m68000.ts";
import { Beam } from "./agnus/beam.ts";
import { BitplaneDma } from "./agnus/bitplanes.ts";
import { Blitter } from "./agnus/blitter.ts";
import { type BlitterPath, BlitterRegisters } from "./agnus/blitter-registers.ts";
import { Copper } from "./agnus/copper.ts";
import { type ChipBus, DmaControl } from "./agnus/dma.ts";
import { DmaAddresses } from "./agnus/dma-addresses.ts";
import type { PlaneCopy } from "./agnus/plane-copy.ts";
import { SpriteDma } from "./agnus/sprites.ts";
import { MemoryBoard } from "./autoconfig.ts";
import type { Chipset } from "./chipset.ts";
import { Cia } from "./cia.ts";
import { writeCustom } from "./custom.ts";
import { Denise } from "./denise/denise.ts";
import { Lisa } from "./denise/lisa.ts";
import type { Traces } from "./denise/trace.ts";
import type { Fittings } from "./fittings.ts";
import type { Disk } from "./floppy/disk.ts";
import { Drives } from "./floppy/drives.ts";
import { KeyboardController } from "./keyboard.ts";
import type { Memory } from "./memory.ts";
import { Audio } from "./paula/audio.ts";
import { DiskController } from "./paula/disk.ts";
import { Interrupt, Interrupts } from "./paula/interrupts.ts";
import { SerialPort } from "./paula/serial.ts";
import { GamePorts } from "./ports.ts";
import { Event, Scheduler } from "./scheduler.ts";

export interface Devices extends Chipset {
  readonly scheduler: Scheduler;
  readonly ciaA: Cia;
  readonly ciaB: Cia;
  readonly keyboard: KeyboardController;
  readonly drives: Drives;
  readonly memoryBoard: MemoryBoard;
}

interface Motherboard {
  readonly fittings: Fittings;
  readonly cpu: M68000;
  readonly memory: Memory;
  readonly bus: ChipBus;
  readonly traces: Traces;
  readonly disks: readonly Disk[];
  reset(): void;
}

/** CIA-A's port A. */
const OVL = 0x01;
/** CIA-B's port A. These two lines of the parallel port are also wired to its own SP and CNT. */
const BUSY = 0x01;
const POUT = 0x02;

export function connectDevices(board: Motherboard): Devices {
  const { fittings, cpu, memory, bus, disks } = board;
  const { chipset } = fittings;
  const scheduler = new Scheduler({ cpu });
  const interrupts = new Interrupts({ cpu, scheduler });
  const beam = new Beam({ scheduler, bus, video: fittings.video, chipset });
  const dma = new DmaControl({ bus });
  const denise = new (chipset === "aga" ? Lisa : Denise)({ beam, traces: board.traces, chipset });
  const ports = new GamePorts();
  const { copyPlane, beginBlit, advanceBlit, finishBlit, loadBltbdat } = cpu.exports as unknown as BlitterPath &
    PlaneCopy;
  const bitplanes = new BitplaneDma({ bus, dma, beam, denise, copyPlane, chipset });
  const path = { beginBlit, advanceBlit, finishBlit, loadBltbdat };
  const blitter = new Blitter({
    bus,
    dma,
    beam,
    scheduler,
    registers: new BlitterRegisters(memory.linear, path),
    path,
    finished(ticksLater) {
      interrupts.request(Interrupt.blit, ticksLater + 1);
      if (copper.waiting) copper.reconsider(ticksLater);
    },
  });
  const move = (register: number, word: number): void => writeCustom(devices, register, word);
  const copper: Copper = new Copper({ bus, dma, beam, scheduler, blitter, move });
  const drives = new Drives({
    count: Math.max(fittings.drives, disks.length),
    disks,
    indexPulse: () => ciaB.pulseFlag(),
  });
  const disk = new DiskController({ bus, dma, beam, interrupts, drives });
  const keyboard = new KeyboardController({
    scheduler,
    clockOut: (level) => ciaA.pulseCnt(level),
    resetComputer: () => board.reset(),
  });
  const ciaA: Cia = new Cia({
    scheduler,
    event: Event.ciaA,
    irq: (asserted) => interrupts.hold(Interrupt.ports, asserted),
    pulledLow: () => ports.fire | drives.status,
    drive: (port, levels) => port === 0 && memory.setOverlay((levels & OVL) !== 0),
    serialOutput: (driving) => driving || keyboard.handshake(),
  });
  const ciaB: Cia = new Cia({
    scheduler,
    event: Event.ciaB,
    irq: (asserted) => interrupts.hold(Interrupt.exter, asserted),
    pulledLow: () => 0,
    drive(port, levels, before) {
      if (port === 1) drives.writeControl(levels);
      else if (levels & ~before & POUT) ciaB.pulseCnt(levels & BUSY);
    },
  });

  const devices: Devices = {
    scheduler,
    beam,
    dma,
    dmaAddresses: new DmaAddresses(),
    bitplanes,
    sprites: new SpriteDma({ bus, dma, beam, bitplanes, denise, scheduler }),
    copper,
    blitter,
    denise,
    ports,
    interrupts,
    audio: new Audio({ bus, dma, beam, scheduler, interrupts, control: disk }),
    disk,
    serial: new SerialPort({ scheduler, interrupts }),
    ciaA,
    ciaB,
    keyboard,
    drives,
    memoryBoard: new MemoryBoard({ memory, bytes: fittings.fast }),
  };
  return devices;
}
