import { json } from "@codemirror/lang-json";
import { xml } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { StreamLanguage, syntaxHighlighting, HighlightStyle } from "@codemirror/language";
import { properties } from "@codemirror/legacy-modes/mode/properties";
import { linter, lintGutter, setDiagnostics } from "@codemirror/lint";
import { tags } from "@lezer/highlight";
import { useComputedColorScheme } from "@mantine/core";
import { useCallbackRef } from "@mantine/hooks";
import CodeMirror, { EditorView, type Extension } from "@uiw/react-codemirror";
import { useEffect, useMemo, useState } from "react";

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

// Brackets are not closed, so that a value is what was typed.
const SETUP = { autocompletion: false, closeBrackets: false, foldGutter: false };

export interface Problem {
  line?: number;
  message: string;
}

interface Props {
  label: string;
  format: Format;
  text: string;
  problems: Problem[];
  readOnly: boolean;
  onChange: (text: string) => void;
}

export default function CodeEditor({ label, format, text, problems, readOnly, onChange }: Props) {
  const dark = useComputedColorScheme() === "dark";
  const [view, setView] = useState<EditorView>();
  const extensions = useMemo(
    () => [
      LANGUAGES[format]?.() ?? [],
      syntaxHighlighting(highlighting),
      linter(null),
      lintGutter(),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.theme({}, { dark }),
    ],
    [format, label, dark],
  );
  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const diagnostics = problems.flatMap(({ line, message }) => {
      if (!line) return [];
      const { from, to } = doc.line(Math.min(line, doc.lines));
      return [{ from, to, message, severity: "error" as const }];
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [view, problems]);
  // Given another function, the editor would configure itself anew at each key.
  const change = useCallbackRef(onChange);
  return (
    <CodeMirror
      value={text}
      height="55vh"
      theme="none"
      extensions={extensions}
      readOnly={readOnly}
      indentWithTab={false}
      basicSetup={SETUP}
      onCreateEditor={setView}
      onChange={change}
    />
  );
}
