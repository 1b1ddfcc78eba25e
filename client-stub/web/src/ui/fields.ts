// The form fields that the menu and the net graph share.

import { type Child, element, input, setText, span } from "./dom";

export interface SliderOptions {
  label: string;
  min: number;
  max: number;
  step: number;
  value: number;
  format(value: number): string;
  onInput(value: number): void;
}

export function slider({ label, min, max, step, value, format, onInput }: SliderOptions) {
  const range = input({ type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
  range.value = `${value}`;
  range.ariaLabel = label;
  const reading = span("reading", format(value));
  range.addEventListener("input", () => {
    setText(reading, format(range.valueAsNumber));
    onInput(range.valueAsNumber);
  });
  return element("label", "slider", span("", label), reading, range);
}

export interface Option<T> {
  value: T;
  className?: string;
  content: Child[];
}

/** A row of radio buttons, of which one is chosen. */
export class Choice<T> {
  readonly element: HTMLFieldSetElement;
  private readonly radios = new Map<T, HTMLInputElement>();

  constructor(
    private readonly label: string,
    options: Option<T>[],
    private readonly onChange: (value: T) => void,
  ) {
    this.element = element("fieldset", "choice");
    this.setOptions(options);
  }

  setOptions(options: Option<T>[]): void {
    this.radios.clear();
    const labels = options.map(({ value, className, content }) => {
      const onchange = () => this.onChange(value);
      const radio = input({ type: "radio", name: this.label, onchange });
      this.radios.set(value, radio);
      return element("label", className, radio, span("option", ...content));
    });
    this.element.replaceChildren(element("legend", "", this.label), ...labels);
  }

  select(value: T): void {
    for (const [own, radio] of this.radios) radio.checked = own === value;
  }
}
