/** Booted machines, kept in the user's cache so that booting is paid for once. */

import { readFileSync } from "node:fs";
import type { SnapshotCache } from "../../machines/machine.ts";
import { cachePath } from "./cache.ts";
import { DiskCache, type Key, nameFor, overflow } from "./disk-cache.ts";
import { MIB } from "./limits.ts";
import { packagePath } from "./package.ts";

/** The build's hash of the machines' code. */
const coresIdentity = (): Uint8Array => readFileSync(packagePath("dist/cores/identity.txt"));

export class Snapshots implements SnapshotCache {
  private identity: Uint8Array | undefined;
  /** In order of last use. */
  private readonly inProcess = new Map<string, Uint8Array>();
  private readonly onDisk: DiskCache;

  constructor(
    folder = cachePath("snapshots"),
    private readonly identify = coresIdentity,
    private readonly limits = { diskBytes: 256 * MIB, processBytes: 64 * MIB },
  ) {
    this.onDisk = new DiskCache(folder, limits.diskBytes);
  }

  remember(key: Key, make: () => Uint8Array): Uint8Array {
    this.identity ??= this.identify();
    const name = nameFor([this.identity, ...key]);
    let snapshot = this.inProcess.get(name) ?? this.onDisk.find(name);
    if (!snapshot) {
      snapshot = new Uint8Array(make());
      this.onDisk.keep(name, snapshot);
    }
    this.hold(name, snapshot);
    // The caller may run on in what it is given.
    return new Uint8Array(snapshot);
  }

  private hold(name: string, snapshot: Uint8Array): void {
    this.inProcess.delete(name);
    this.inProcess.set(name, snapshot);
    const held = [...this.inProcess].map(([name, { length }]) => ({ name, size: length })).reverse();
    for (const { name } of overflow(held, this.limits.processBytes)) this.inProcess.delete(name);
  }
}

export const snapshots: SnapshotCache = new Snapshots();
