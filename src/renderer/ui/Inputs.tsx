import { clsx } from 'clsx';
import { ChevronsUpDown, Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useField } from './Field.tsx';
import styles from './Inputs.module.css';

/** Every control takes `value`, and calls `onChange` with the new value, not with an event. */
type Controlled<Tag extends 'input' | 'textarea' | 'select', Value> = Omit<
  ComponentProps<Tag>,
  'value' | 'onChange' | 'children'
> & {
  value: Value;
  onChange: (value: Value) => void;
};

type TextProps<Tag extends 'input' | 'textarea'> = Controlled<Tag, string> & { mono?: boolean };

export function Input({ onChange, mono, className, ...rest }: TextProps<'input'>): ReactNode {
  return (
    <input
      {...useField()}
      autoComplete="off"
      spellCheck={false}
      className={clsx(styles.input, mono && 'mono', className)}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

/** Grows with its text. */
export function Textarea({ onChange, mono, className, ...rest }: TextProps<'textarea'>): ReactNode {
  return (
    <textarea
      {...useField()}
      className={clsx(styles.input, styles.textarea, mono && 'mono', className)}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

/** Empty is `undefined`, never 0. */
export function NumberInput({
  value,
  onChange,
  className,
  ...rest
}: Controlled<'input', number | undefined>): ReactNode {
  return (
    <input
      {...useField()}
      type="number"
      className={clsx(styles.input, 'tabular', className)}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value === '' ? undefined : target.valueAsNumber)}
      {...rest}
    />
  );
}

export function SearchInput({
  label,
  className,
  ...rest
}: TextProps<'input'> & { label: string }): ReactNode {
  return (
    <div className={clsx(styles.search, className)}>
      <Search />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </div>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

type SelectProps<Value extends string> = Omit<Controlled<'select', Value>, 'value'> & {
  value: Value | undefined;
  options: readonly Option<Value>[];
  placeholder?: string;
};

/** A native select. Outside a Field it needs an `aria-label`. */
export function Select<Value extends string>({
  value,
  onChange,
  options,
  placeholder = 'Choose…',
  className,
  ...rest
}: SelectProps<Value>): ReactNode {
  const listed = options.some((option) => option.value === value);
  return (
    <div className={clsx(styles.select, className)}>
      <select
        {...useField()}
        className={styles.input}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value as Value)}
        {...rest}
      >
        {!listed && (
          <option value={value ?? ''} disabled>
            {value || placeholder}
          </option>
        )}
        {options.map(({ label, ...option }) => (
          <option key={option.value} {...option}>
            {label}
          </option>
        ))}
      </select>
      <ChevronsUpDown />
    </div>
  );
}
