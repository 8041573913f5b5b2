'use client';

import { Monitor, Moon, Sun, SunMoon } from 'lucide-react';
import { Menu, MenuItem } from '../ui';

const THEMES = [
  { theme: 'system', label: 'System', icon: <Monitor /> },
  { theme: 'light', label: 'Light', icon: <Sun /> },
  { theme: 'dark', label: 'Dark', icon: <Moon /> },
];

// The root layout reads the cookie, so that the next page arrives in the right theme with no flash.
function choose(theme: string) {
  document.documentElement.dataset.theme = theme;
  // Another site's frame keeps only the second kind, and plain HTTP only the first. Where both are kept, they agree.
  for (const kind of ['samesite=lax', 'samesite=none; secure; partitioned']) {
    document.cookie = `hookwell.theme=${theme}; path=/; max-age=31536000; ${kind}`;
  }
}

export function ThemeMenu() {
  return (
    <Menu label="Theme" trigger={<SunMoon />} button={{ variant: 'ghost', size: 'icon' }}>
      {THEMES.map(({ theme, label, icon }) => (
        <MenuItem key={theme} onSelect={() => choose(theme)}>
          {icon}
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
