import { getViewportForBounds, useReactFlow } from '@xyflow/react';
import { useEffect, useRef, type PointerEvent, type RefObject } from 'react';
import { fitOptions } from '../../graph/Flow';
import type { Point } from '../../model/document';
import { around, boxesOf } from '../../model/layout';
import { measures } from '../../model/shape';
import { useEditor } from '../state/store';

const margin = fitOptions.padding;
/** Below this zoom a node's name is too small to read. */
const legibleZoom = 0.65;

/** How far a span must move to lie within 0 and `room`. Its start matters most, and one from afar goes to the middle. */
function shiftInto(start: number, end: number, room: number): number {
  const isAfar = end < -room / 4 || start > room * 1.25;
  return Math.max(margin - start, isAfar ? (room - start - end) / 2 : Math.min(0, room - margin - end));
}

/** Gives the editor its `view`. The handlers that it returns belong on the frame. */
export function useView(frame: RefObject<HTMLElement | null>): { onPointerMove: (event: PointerEvent) => void } {
  const [editor, flow] = [useEditor(), useReactFlow()];
  const pointer = useRef<Point>(undefined);
  useEffect(() => {
    const bounds = (): DOMRect => frame.current?.getBoundingClientRect() ?? new DOMRect();
    editor.view = {
      spot(atPointer) {
        const { left, top, width, height } = bounds();
        if (atPointer && pointer.current) return flow.screenToFlowPosition(pointer.current);
        const middle = flow.screenToFlowPosition({ x: left + width / (editor.doc.nodes.length > 0 ? 2 : 5), y: top + height / 3 });
        return { x: middle.x - measures.width / 2, y: middle.y };
      },
      reveal(ids) {
        const boxes = [...boxesOf(editor.catalog, editor.doc)].filter(([id]) => ids.includes(id)).map(([, box]) => box);
        if (boxes.length === 0) return;
        const { x, y, zoom } = flow.getViewport();
        const box = around(boxes);
        const span = (offset: number, axis: 'x' | 'y', size: 'width' | 'height'): number => offset + shiftInto(box[axis] * zoom + offset, (box[axis] + box[size]) * zoom + offset, bounds()[size]);
        void flow.setViewport({ x: span(x, 'x', 'width'), y: span(y, 'y', 'height'), zoom });
      },
      focus: (id) => void requestAnimationFrame(() => frame.current?.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(id)}"]`)?.focus({ preventScroll: true })),
      fit(legibly) {
        const boxes = boxesOf(editor.catalog, editor.doc);
        if (boxes.size === 0) return;
        const { width, height } = bounds();
        const whole = around([...boxes.values()]);
        const { x, y, zoom } = getViewportForBounds(whole, width, height, legibly ? legibleZoom : fitOptions.minZoom, fitOptions.maxZoom, margin);
        const wired = editor.doc.edges.flatMap(({ source }) => boxes.get(source) ?? []);
        const first = (wired.length > 0 ? wired : [...boxes.values()]).reduce((a, b) => (b.x < a.x ? b : a));
        void flow.setViewport({ zoom, x: Math.max(x, margin - first.x * zoom), y: whole.height * zoom > height ? height / 2 - (first.y + first.height / 2) * zoom : y });
      },
    };
    // The pointer counts until it is next seen off the canvas. A menu that the canvas opened is still on it.
    const forget = (event: Event): void => {
      if (!(event.target as Element).closest('.react-flow__renderer, [role=menu]')) pointer.current = undefined;
    };
    addEventListener('pointerover', forget);
    return () => removeEventListener('pointerover', forget);
  }, [editor, flow, frame]);
  // When the panel below opens or closes, what was in the middle stays there.
  useEffect(() => {
    let known = frame.current?.clientHeight ?? 0;
    const observer = new ResizeObserver(() => {
      const height = frame.current?.clientHeight ?? known;
      const viewport = flow.getViewport();
      if (height !== known) void flow.setViewport({ ...viewport, y: viewport.y + (height - known) / 2 });
      known = height;
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [flow, frame]);
  return {
    onPointerMove(event) {
      if ((event.target as Element).closest('.react-flow__renderer')) pointer.current = { x: event.clientX, y: event.clientY };
    },
  };
}
