import assert from "node:assert/strict";
import { createHash } from "node:crypto";

/** Choices that a seed repeats. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number {
    const draw = createHash("sha256").update(`${this.seed} ${this.draws++}`).digest().readUInt32BE();
    return least + (draw % (most - least + 1));
  }

  percent(chance: number): boolean {
    return this.between(1, 100) <= chance;
  }

  pick<T>(choices: readonly T[]): T {
    const choice = choices[this.between(0, choices.length - 1)];
    assert(choice !== undefined, "there is nothing to pick from");
    return choice;
  }
}
