export type ActionResult<Data = unknown> =
  | { ok: true; data: Data; message?: string; redirect?: string }
  | { ok: false; error: string; fields: Record<string, string> };
