import { Check, type LucideIcon, Minus } from 'lucide-react';
import { Checkbox as RadixCheckbox, RadioGroup, Switch as RadixSwitch } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './Choices.module.css';
import { useField } from './Field.tsx';
import type { Option } from './Inputs.tsx';

interface ToggleProps<Checked> {
  label: ReactNode;
  /** Keeps the label for screen readers alone, as in a table's row. */
  hideLabel?: boolean;
  checked: Checked;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox({
  label,
  hideLabel,
  onChange,
  ...rest
}: ToggleProps<boolean | 'indeterminate'>): ReactNode {
  return (
    <label className={styles.toggle}>
      <RadixCheckbox.Root
        className={styles.checkbox}
        onCheckedChange={(checked) => onChange(checked === true)}
        {...rest}
      >
        <RadixCheckbox.Indicator asChild>
          {rest.checked === true ? <Check /> : <Minus />}
        </RadixCheckbox.Indicator>
      </RadixCheckbox.Root>
      <span className={hideLabel ? 'visually-hidden' : undefined}>{label}</span>
    </label>
  );
}

/** For a setting that takes effect at once. In a form, use a Checkbox. */
export function Switch({ label, hideLabel, onChange, ...rest }: ToggleProps<boolean>): ReactNode {
  return (
    <label className={styles.toggle}>
      <RadixSwitch.Root className={styles.switch} onCheckedChange={onChange} {...rest}>
        <RadixSwitch.Thumb />
      </RadixSwitch.Root>
      <span className={hideLabel ? 'visually-hidden' : undefined}>{label}</span>
    </label>
  );
}

interface SegmentedProps<Value extends string> {
  /** For screen readers. */
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly (Option<Value> & { icon?: LucideIcon })[];
}

export function Segmented<Value extends string>({
  label,
  value,
  onChange,
  options,
}: SegmentedProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      {...useField()}
      aria-label={label}
      className={styles.segmented}
      orientation="horizontal"
      value={value}
      onValueChange={(next) => onChange(next as Value)}
    >
      {options.map(({ label, icon: Icon, ...option }) => (
        <RadioGroup.Item key={option.value} {...option}>
          {Icon && <Icon />}
          {label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
