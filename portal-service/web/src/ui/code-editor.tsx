import { json } from "@codemirror/lang-json";
import { xml } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { StreamLanguage, syntaxHighlighting, HighlightStyle } from "@codemirror/language";
import { properties } from "@codemirror/legacy-modes/mode/properties";
import { linter, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useComputedColorScheme } from "@mantine/core";
import { basicSetup } from "@uiw/codemirror-extensions-basic-setup";
import { useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { flushSync } from "react-dom";

import { Format } from "../gen/serin/v1/catalog_pb";

const LANGUAGES: Partial<Record<Format, () => Extension>> = {
  [Format.PROPERTIES]: () => StreamLanguage.define(properties),
  [Format.YAML]: yaml,
  [Format.JSON]: json,
  [Format.XML]: xml,
};

const highlighting = HighlightStyle.define([
  {
    tag: [tags.propertyName, tags.definition(tags.variableName), tags.tagName],
    color: "var(--info)",
  },
  { tag: [tags.string, tags.attributeValue], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null, tags.attributeName], color: "var(--gray)" },
  { tag: tags.comment, color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
]);

const FIXED = [
  // Brackets are not closed, so that a value is what was typed.
  basicSetup({ autocompletion: false, closeBrackets: false, foldGutter: false }),
  syntaxHighlighting(highlighting),
  linter(null),
  lintGutter(),
  EditorView.theme({ "&": { height: "55vh" } }),
];
const adjustable = new Compartment();

export interface Problem {
  line?: number;
  message: string;
}

interface Props {
  label: string;
  format: Format;
  /** With only \n for line ends. */
  text: string;
  problems: Problem[];
  readOnly: boolean;
  onChange: (text: string) => void;
}

/**
 * Shows `text` at every moment, as a controlled input does. Text that was not typed here starts a
 * new undo history, so that undoing takes back only the user's own typing.
 */
export default function CodeEditor({ label, format, text, problems, readOnly, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<{ view: EditorView; text?: string }>(null);
  const dark = useComputedColorScheme() === "dark";
  const settings = useMemo(
    () => [
      LANGUAGES[format]?.() ?? [],
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.darkTheme.of(dark),
    ],
    [format, readOnly, label, dark],
  );
  const report = useRef(onChange);
  useLayoutEffect(() => {
    report.current = onChange;
  });

  useLayoutEffect(() => {
    const view = new EditorView({ parent: parent.current ?? undefined });
    editor.current = { view };
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const shown = editor.current;
    if (!shown) return;
    const { view } = shown;
    if (shown.text === text) {
      if (adjustable.get(view.state) !== settings)
        view.dispatch({ effects: adjustable.reconfigure(settings) });
      return;
    }
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      const typed = state.doc.toString();
      shown.text = typed;
      // Rendered at once, so that `text` is never behind the editor and taken for new text.
      flushSync(() => report.current(typed));
    });
    const scroll = view.scrollSnapshot();
    shown.text = text;
    view.setState(
      EditorState.create({
        doc: text,
        selection: { anchor: Math.min(view.state.selection.main.head, text.length) },
        extensions: [FIXED, adjustable.of(settings), listener],
      }),
    );
    view.dispatch({ effects: scroll });
  }, [text, settings]);

  useEffect(() => {
    const view = editor.current?.view;
    if (!view) return;
    const { doc } = view.state;
    const diagnostics = problems.flatMap(({ line, message }) => {
      if (!line) return [];
      const { from, to } = doc.line(Math.min(line, doc.lines));
      return [{ from, to, message, severity: "error" as const }];
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [text, problems]);

  return <div ref={parent} />;
}
