import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SYSTEM } from '@/lib/access/actor';
import { listAudit } from '@/lib/operations/audit/list-audit';
import { getLogo } from '@/lib/operations/branding/get-logo';
import { updateBranding } from '@/lib/operations/branding/update-branding';
import { openInProcess } from '../support/in-process';

await openInProcess();

const BRANDING = { name: 'Northwind', accent: '#112233', replyTo: null };
const save = (fields) => updateBranding(SYSTEM, { ...BRANDING, ...fields });
const base64 = (text) => Buffer.from(text, 'base64');
const svg = (content) => Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg">${content}</svg>`);

// Squares of four pixels a side.
const PNG = base64(
  'iVBORw0KGgoAAAANSUhEUgAAAAQAAAAECAYAAACp8Z5+AAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAEklEQVQImWMIDnjQgIwZSBcAAD4oIDGPCXV+AAAAAElFTkSuQmCC',
);
const JPEG = base64(
  '/9j/2wBDAAYEBQYFBAYGBQYHBwYIChAKCgkJChQODwwQFxQYGBcUFhYaHSUfGhsjHBYWICwgIyYnKSopGR8tMC0oMCUoKSj/2wBDAQcHBwoIChMKChMoGhYaKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCj/wAARCAAEAAQDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAf/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAAAwb/xAAUEQEAAAAAAAAAAAAAAAAAAAAA/9oADAMBAAIRAxEAPwCLAKkL/9k=',
);
const WEBP = base64(
  'UklGRlwAAABXRUJQVlA4WAoAAAAQAAAAAwAAAwAAQUxQSAoAAAABB1DAiAhERP8DVlA4ICwAAABwAQCdASoEAAQAAUAmJaACdAFAAAD+7tPf/tLP/+2h//7aH/Nn1xc2Q3gAAA==',
);
const LOSSLESS_WEBP = base64('UklGRh4AAABXRUJQVlA4TBEAAAAvA8AAEAdQqE4VvICBiOh/AAA=');

const EXPORTED_SVG = Buffer.from(`\ufeff<?xml version="1.0"?>
<!-- From an <editor> & friends -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns_svg;" xmlns:xlink='http://www.w3.org/1999/xlink'>
  <style><![CDATA[ g > a { fill: red } ]]></style><use xlink:href="#a" /><text>A &amp; B</text>
</svg>`);

test.each([
  ['image/png', PNG],
  ['image/jpeg', JPEG],
  ['image/webp', WEBP],
  ['image/webp', LOSSLESS_WEBP],
  ['image/svg+xml', readFileSync('app/icon.svg')],
  ['image/svg+xml', EXPORTED_SVG],
])('a logo of type %s is taken whole, and refused when cut short anywhere', async (type, logo) => {
  await save({ logo });
  for (let length = 0; length < logo.length - 1; length++) {
    await expect(save({ logo: logo.subarray(0, length) })).rejects.toThrow(/^logo: /);
  }
  expect(await getLogo()).toEqual({ type, bytes: new Uint8Array(logo) });
});

test.each([
  ['a changed byte', 'PNG', PNG.with(PNG.length - 20, 0x55)],
  ['only a signature', 'JPEG', Buffer.from('\xff\xd8\xff and then text \xff\xd9', 'latin1')],
  ['no frame', 'WebP', Buffer.from('RIFF\x10\0\0\0WEBPand then text')],
  ['no namespace', 'SVG', Buffer.from('<svg width="4"></svg>')],
  ['an unclosed element', 'SVG', svg('<g>')],
  ['an unquoted attribute', 'SVG', svg('<g id=a/>')],
  ['a bare ampersand', 'SVG', svg('<text>A & B</text>')],
  ['an undeclared prefix', 'SVG', svg('<use xlink:href="#a"/>')],
  ['a page around it', 'SVG', Buffer.from(`<html>${svg('')}</html>`)],
])('a logo with %s is refused', async (_flaw, format, logo) => {
  await expect(save({ logo })).rejects.toThrow(`This ${format} file is damaged or incomplete.`);
});

test('the audit log gets the old and new values of what changed, and nothing for an idle save', async () => {
  await save({ logo: null });
  await save({ name: 'Northwind Payments', logo: PNG });
  await save({ name: 'Northwind Payments' });
  expect((await listAudit(SYSTEM)).data[0].detail).toEqual({
    changes: {
      name: { from: 'Northwind', to: 'Northwind Payments' },
      logo: { from: null, to: expect.stringMatching(/^picture \w{12}$/) },
    },
  });
});
