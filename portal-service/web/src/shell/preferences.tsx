import { Button, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";

import { currentLanguage, setLanguage, t } from "../i18n";

export function Preferences() {
  const { setColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme(undefined, { getInitialValueInEffect: false }) === "dark";
  const other = currentLanguage() === "en" ? "zh-CN" : "en";
  return (
    <>
      <Button size="compact-sm" variant="default" lang={other} onClick={() => setLanguage(other)}>
        {other === "en" ? "English" : "中文"}
      </Button>
      <Button
        size="compact-sm"
        variant="default"
        onClick={() => setColorScheme(isDark ? "light" : "dark")}
      >
        {isDark ? t("Light") : t("Dark")}
      </Button>
    </>
  );
}
