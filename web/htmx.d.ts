// The parts of htmx that our scripts use.

interface HtmxContext {
  sourceElement: Element;
  sourceEvent: Event;
  target: Element;
  select?: string;
  text: string;
  request: { method: string; action: string; body: FormData };
  response: { status: number; headers: Headers };
  /** The response's `HX-` headers, once there is one. */
  hx?: { redirect?: string };
}

type HtmxEvent = CustomEvent<{ ctx: HtmxContext }>;

interface GlobalEventHandlersEventMap {
  "htmx:config:request": HtmxEvent;
  "htmx:before:request": HtmxEvent;
  "htmx:after:request": HtmxEvent;
  "htmx:finally:request": HtmxEvent;
  "htmx:before:swap": HtmxEvent;
  "htmx:after:swap": HtmxEvent;
}

declare const htmx: {
  ajax(method: string, url: string, options: Record<string, unknown>): Promise<void>;
  process(element: Element): void;
  swap(context: {
    text: string;
    target: Element;
    swap: string;
    sourceElement: Element;
  }): Promise<void>;
};
