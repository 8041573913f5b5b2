/** An answer in JSON, whichever server writes it. */
export interface Answer {
  status: number;
  json: string;
  headers?: Record<string, string>;
}

export const toResponse = ({ status, json, headers }: Answer) =>
  new Response(json, { status, headers: { 'content-type': 'application/json', ...headers } });
