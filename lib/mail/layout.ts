import { fillOn, textColourOn } from '@/lib/colour';
import { config } from '@/lib/config';
import type { Branding } from './branding';

/** A mail is written once, as blocks of plain text, and laid out as both HTML and text. A string is a paragraph. */
export type Block =
  | string
  | { button: string; url: string }
  /** A boxed entry of a list, such as one endpoint's failures. */
  | { title: string; lines: string[]; link?: { label: string; url: string } }
  /** Small print. */
  | { note: string };

export interface MailContent {
  heading: string;
  blocks: Block[];
}

const escape = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** Links may be given as paths below APP_URL. */
const absolute = (url: string) => new URL(url, config().APP_URL).href;

const FONT = "font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif";

function blockHtml(block: Block, { accent }: Branding) {
  if (typeof block === 'string') return `<p style="margin:0 0 16px">${escape(block)}</p>`;
  if ('note' in block) return `<p style="margin:0 0 16px;font-size:13px;color:#5b6170">${escape(block.note)}</p>`;
  if ('button' in block) {
    const fill = fillOn('#ffffff', accent);
    const look = `display:inline-block;padding:10px 18px;border-radius:6px;font-weight:600;text-decoration:none;background:${fill};color:${textColourOn(fill)}`;
    return `<p style="margin:20px 0"><a href="${escape(absolute(block.url))}" style="${look}">${escape(block.button)}</a></p>`;
  }
  const { title, lines, link } = block;
  const rows = [`<strong>${escape(title)}</strong>`, ...lines.map(escape)];
  if (link) rows.push(`<a href="${escape(absolute(link.url))}" style="color:#17191f">${escape(link.label)}</a>`);
  return `<p style="margin:0 0 12px;padding:12px 14px;border:1px solid #e5e6eb;border-radius:8px;font-size:14px">${rows.join('<br>')}</p>`;
}

function blockText(block: Block) {
  if (typeof block === 'string') return block;
  if ('note' in block) return block.note;
  if ('button' in block) return `${block.button}:\n${absolute(block.url)}`;
  const { title, lines, link } = block;
  return [title, ...lines, ...(link ? [`${link.label}: ${absolute(link.url)}`] : [])].join('\n  ');
}

function brandHtml({ name, logoUrl, logoType }: Branding) {
  // Gmail and Outlook show no SVG.
  if (!logoUrl || logoType === 'image/svg+xml') return escape(name);
  return `<img src="${escape(absolute(logoUrl))}" alt="" height="24" style="vertical-align:middle;margin-right:8px">${escape(name)}`;
}

export function layOut({ heading, blocks }: MailContent, branding: Branding) {
  const html = `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escape(heading)}</title></head>
<body style="margin:0;padding:32px 12px;background:#f8f8fa;color:#17191f">
<table role="presentation" align="center" width="100%" style="max-width:560px;${FONT};font-size:15px;line-height:1.5;word-break:break-word">
<tr><td style="padding:0 4px 16px;font-weight:600">${brandHtml(branding)}</td></tr>
<tr><td style="padding:28px 28px 12px;background:#ffffff;border:1px solid #e5e6eb;border-radius:10px">
<h1 style="margin:0 0 14px;font-size:19px;line-height:1.3">${escape(heading)}</h1>
${blocks.map((block) => blockHtml(block, branding)).join('\n')}
</td></tr>
</table>
</body>
</html>`;
  return { html, text: `${[heading, ...blocks.map(blockText), `-- \n${branding.name}`].join('\n\n')}\n` };
}

export type MailBody = ReturnType<typeof layOut>;
