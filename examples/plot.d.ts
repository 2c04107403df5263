// What weather-figure.mjs uses of Observable Plot and linkedom. Their own types need a browser's.

export type Mark = object;
export type Options = Record<string, unknown>;
export interface PlotOptions extends Options {
  x?: Options;
  y?: Options;
  marks?: Mark[];
}

type MakeMark = (data: readonly unknown[], options?: Options) => Mark;
export const line: MakeMark;
export const rectY: MakeMark;
export const ruleY: MakeMark;
export const text: MakeMark;
export function plot(options: PlotOptions): {
  outerHTML: string;
  setAttribute(name: string, value: string): void;
};

export function parseHTML(html: string): { document: object };
