import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ComponentProps, Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import styles from './Layout.module.css';

type Div = ComponentProps<'div'>;

/** A step of the spacing scale: 4, 8, 12, 16, 24 or 32 px. */
type Gap = 0 | 1 | 2 | 3 | 4 | 5 | 6;

const spaced = (gap: Gap): string | undefined => (gap ? `var(--space-${gap})` : undefined);

export function Stack({ gap = 3, className, style, ...rest }: Div & { gap?: Gap }): ReactNode {
  return <div className={clsx(styles.stack, className)} style={{ gap: spaced(gap), ...style }} {...rest} />;
}

export function Row({
  gap = 2,
  wrap,
  className,
  style,
  ...rest
}: Div & { gap?: Gap; wrap?: boolean }): ReactNode {
  return (
    <div
      className={clsx(styles.row, wrap && styles.wrap, className)}
      style={{ gap: spaced(gap), ...style }}
      {...rest}
    />
  );
}

/** Equal columns that wrap when narrow, for Fields and Stats. */
export function Columns({ className, ...rest }: Div): ReactNode {
  return <div className={clsx(styles.columns, className)} {...rest} />;
}

export function Spacer(): ReactNode {
  return <div className={styles.spacer} />;
}

interface HeaderProps {
  title: ReactNode;
  /** The pages above this one. */
  crumbs?: readonly { label: string; href: string }[];
  /** Status and facts, beside the title. */
  children?: ReactNode;
  actions?: ReactNode;
}

/** The first child of every view. Views, split panes and tab panels are all flex columns. */
export function PageHeader({ title, crumbs, children, actions }: HeaderProps): ReactNode {
  return (
    <header className={styles.header}>
      {crumbs?.map(({ label, href }) => (
        <Fragment key={href}>
          <Link href={href} className={styles.crumb}>
            {label}
          </Link>
          <ChevronRight className="faint" />
        </Fragment>
      ))}
      <h1 className="truncate">{title}</h1>
      <div className={styles.about}>{children}</div>
      {actions}
    </header>
  );
}

/** A strip of filters and buttons over a list or a pane. */
export function Toolbar({ className, ...rest }: Div): ReactNode {
  return <div className={clsx(styles.toolbar, className)} {...rest} />;
}

/** Fills the remaining height, padded, and scrolls. `narrow` is a centred column for forms and prose. */
export function Scroll({ narrow, children, className, ...rest }: Div & { narrow?: boolean }): ReactNode {
  return (
    <div tabIndex={0} className={clsx(styles.scroll, className)} {...rest}>
      <div className={clsx(styles.content, narrow && styles.narrow)}>{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  return (
    <section className={styles.section}>
      <Row>
        <div className={styles.spacer}>
          <h2>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions}
      </Row>
      {children}
    </section>
  );
}

export function Card({ className, ...rest }: Div): ReactNode {
  return <div className={clsx(styles.card, className)} {...rest} />;
}

export function Disclosure({
  summary,
  children,
  ...rest
}: ComponentProps<'details'> & { summary: ReactNode }): ReactNode {
  return (
    <details className={styles.disclosure} {...rest}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      <Stack>{children}</Stack>
    </details>
  );
}
