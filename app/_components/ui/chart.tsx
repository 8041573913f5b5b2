import clsx from 'clsx';
import { formatCompact, formatCount } from '@/app/_lib/format';
import { Time } from './time';
import { TONES, type Tone } from './tone';

export interface Series {
  name: string;
  tone: Tone;
  /** One value for each bar, oldest first. */
  values: number[];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

const heightsOf = (series: Series[]) =>
  (series[0]?.values ?? []).map((_, bar) => sum(series.map(({ values }) => values[bar] ?? 0)));

/** A round number at or above `value` whose half is whole too. */
function roundUp(value: number) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= value)!;
}

/** Stacked bars in a box one unit wide for each bar and 100 high. `floor` is the height of an empty bar. */
function Bars({ series, top, floor = 0 }: { series: Series[]; top: number; floor?: number }) {
  const heights = heightsOf(series);
  const bases = heights.map(() => 100);
  const box = (bar: number, base: number, height: number) =>
    `M${bar + 0.14} ${base.toFixed(1)}h.72v-${height.toFixed(1)}h-.72z`;
  // One failure among thousands must still be seen.
  const paths = series.map(({ values }) =>
    values.map((value, bar) => {
      if (!value) return '';
      const height = Math.max((value / top) * 100, floor, 1);
      bases[bar]! -= height;
      return box(bar, bases[bar]! + height, height);
    }),
  );
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${heights.length} 100`}
      preserveAspectRatio="none"
      className="size-full overflow-visible"
    >
      <path className="fill-line" d={heights.map((height, bar) => (height ? '' : box(bar, 100, floor))).join('')} />
      {series.map(({ name, tone }, index) => (
        <path key={name} className={clsx('fill-current opacity-85', TONES[tone].text)} d={paths[index]!.join('')} />
      ))}
    </svg>
  );
}

function Key({ name, tone }: Series) {
  return (
    <span className="flex items-center gap-1.5 text-muted">
      <span className={clsx('size-2 rounded-xs bg-current', TONES[tone].text)} />
      {name}
    </span>
  );
}

interface BarChartProps {
  label: string;
  /** When each bar starts. */
  times: Date[];
  series: Series[];
  /** How to write a value, for one that is not a count. */
  format?: (value: number) => string;
}

export function BarChart({ label, times, series, format }: BarChartProps) {
  const top = roundUp(Math.max(0, ...heightsOf(series)));
  const write = format ?? formatCount;
  const overDays = Number(times.at(-1)) - Number(times[0]) > 2 * 86_400_000;
  const ticks = [...new Set([0, times.length >> 1, times.length - 1])].flatMap((bar) => times[bar] ?? []);
  return (
    <figure aria-label={label} className="relative text-xs">
      <div aria-hidden className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 gap-y-2 pt-2">
        <div className="-my-2 flex flex-col justify-between text-right text-muted tabular-nums">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{(format ?? formatCompact)(value)}</span>
          ))}
        </div>
        <div className="relative h-44 border-b border-line-strong">
          <div className="absolute inset-x-0 h-1/2 border-y border-dashed" />
          <div className="absolute inset-0">
            <Bars series={series} top={top} />
          </div>
          <div className="absolute inset-0 flex">
            {times.map((time, bar) => (
              <div key={bar} className="group min-w-0 flex-1 hover:bg-ink/5">
                <div
                  className={clsx(
                    'popover pointer-events-none absolute top-0 hidden min-w-36 rounded-lg p-2 group-hover:block',
                    bar < times.length / 2 ? 'right-0' : 'left-0',
                  )}
                >
                  <Time value={time} format="datetime" className="font-medium" />
                  {series.map((one) => (
                    <div key={one.name} className="mt-1 flex justify-between gap-4 tabular-nums">
                      <Key {...one} />
                      {write(one.values[bar] ?? 0)}
                    </div>
                  ))}
                </div>
              </div>
            ))}
          </div>
        </div>
        <div className="col-start-2 flex justify-between text-muted">
          {ticks.map((time) => (
            <Time key={Number(time)} value={time} format={overDays ? 'date' : 'time'} />
          ))}
        </div>
        {series.length > 1 && (
          <div className="col-start-2 flex flex-wrap gap-x-4">
            {series.map((one) => (
              <Key key={one.name} {...one} />
            ))}
          </div>
        )}
      </div>
      <ul className="sr-only">
        {times.map((time, bar) => (
          <li key={bar}>
            <Time value={time} format="datetime" />
            {`: ${series.map(({ name, values }) => `${name} ${write(values[bar] ?? 0)}`).join(', ')}`}
          </li>
        ))}
      </ul>
    </figure>
  );
}

/** Small bars for a table cell. Screen readers get each series' total. */
export function Sparkline({ label, series }: { label: string; series: Series[] }) {
  const summary = `${label}: ${series.map(({ name, values }) => `${name} ${formatCount(sum(values))}`).join(', ')}`;
  return (
    <span role="img" aria-label={summary} title={summary} className="block h-5 w-24">
      <Bars series={series} top={Math.max(1, ...heightsOf(series))} floor={8} />
    </span>
  );
}
