interface Details {
  /** Absent if the error is not the server's. */
  code?: string;
  reason: string;
  field?: string;
  limit?: number;
  /** What a refused upload turned out to be, such as HEIC. */
  format?: string;
  retryAfterSeconds?: number;
}

/** Why something failed: one of the API's reasons, or one that the app found itself. `i18n` has a sentence for each. */
export class Fault extends Error {
  constructor(readonly details: Details) {
    super(details.reason);
  }
}

export function fault(reason: string, field?: string): Fault {
  return new Fault({ reason, field });
}

export function firstFault(errors: readonly { extensions?: object }[] | undefined): Fault | undefined {
  // Another router in front may give no reason.
  return errors?.[0] && new Fault({ reason: "UNEXPLAINED", ...errors[0].extensions });
}

export function detailsOf(error: unknown): Details {
  return error instanceof Fault ? error.details : { reason: "BUG" };
}

export function reasonOf(error: unknown): string {
  return detailsOf(error).reason;
}

/** Whether a write that failed in this way may have taken effect all the same. */
export function isInDoubt(error: unknown): boolean {
  return ["NO_ANSWER", "OUTAGE", "RESULT_LOST", "RESULT_TOO_LARGE", "BUG", "UNEXPLAINED"].includes(reasonOf(error));
}
