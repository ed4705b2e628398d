package gateway

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"madang/contract/viewer"
	"madang/gateway/compose"
	"madang/gateway/engine"
	"madang/gateway/ratelimit"
	"madang/internal/budget"
	"madang/internal/clock"
	"madang/internal/fault"
	"madang/internal/rpc/signing"
)

// Rate is a rate that the operator sets.
type Rate struct {
	// Name is how a @rateLimit directive refers to it. Its flag is --rate-NAME.
	Name string
	// Problem is what a client is told when its allowance has run out.
	Problem string
	Limit   ratelimit.Rate
}

func (r Rate) flag() string { return "--rate-" + r.Name }

func (r Rate) check() error {
	if err := r.Limit.Check(); err != nil {
		return fmt.Errorf("%s: %w", r.flag(), err)
	}
	return nil
}

// gatewayRates are those that hold whatever the schema is.
type gatewayRates struct{ mutations, invalid, queryCost Rate }

func ownRates(l Limits) gatewayRates {
	return gatewayRates{
		mutations: Rate{"mutations", "too many changes", l.RateMutations},
		invalid:   Rate{"invalid", "too many invalid requests from this address", l.RateInvalid},
		queryCost: Rate{"query-cost", "too much has been asked for", l.RateQueryCost},
	}
}

// charge is one use of a rate, and whose allowance it comes from.
type charge struct {
	Rate
	payer string
}

func (c charge) key() string { return c.Name + "." + c.payer }

func (c charge) refusal(wait time.Duration) error {
	if wait == 0 {
		return nil
	}
	return fault.TooOften(c.flag(), c.Problem, wait)
}

// How many bytes count as one unit of a rate. Those that a client sends cost the most, as a subgraph may
// have to render them.
const (
	freeBytes       = 4 << 10
	bytesPerCost    = 16
	memoryPerCost   = 1 << 10
	bytesPerInvalid = 64 << 10
)

// rates decides which allowances an operation draws on.
type rates struct {
	gatewayRates
	byName  map[string]Rate
	on      bool
	limiter *ratelimit.Limiter
	key     signing.Key
	now     clock.Clock
}

func newRates(config Config, super *compose.Supergraph) (*rates, error) {
	own := ownRates(config.Limits)
	byName, err := nameRates(append([]Rate{own.mutations}, config.Rates...), super)
	if err != nil {
		return nil, err
	}
	limiter, err := ratelimit.New(config.Cache, config.Now, config.Log)
	return &rates{
		gatewayRates: own, byName: byName, on: config.Limits.RateLimits, limiter: limiter, key: config.Key, now: config.Now,
	}, err
}

// nameRates indexes the rates, and fails unless they include each that the schemas name.
func nameRates(given []Rate, super *compose.Supergraph) (map[string]Rate, error) {
	byName := make(map[string]Rate, len(given))
	for _, rate := range given {
		if err := rate.check(); err != nil {
			return nil, err
		}
		byName[rate.Name] = rate
	}
	for field, policy := range super.Policies {
		for _, directive := range policy.RateLimits {
			if _, known := byName[directive.Name]; !known {
				return nil, fmt.Errorf("the @rateLimit of %s names %q, and there is no such rate", field.Name, directive.Name)
			}
		}
	}
	return byName, nil
}

// admitCost charges for an operation before it runs. If its token cannot be checked, the address pays,
// and the operation reports that outage itself.
func (r *rates) admitCost(ctx context.Context, op operation) error {
	bytes := max(0, max(op.size, op.ArgumentBytes)-freeBytes)
	if err := r.take(ctx, r.queries(ctx), op.Cost+op.PlanningCost+bytes/bytesPerCost); err != nil {
		return err
	}
	for _, field := range op.RatedQueries {
		if err := r.takeEach(ctx, r.charges(senderFrom(ctx).Viewer, field)); err != nil {
			return err
		}
	}
	return nil
}

// billMemory charges for an operation that has run. That can leave a debt, which the next ones wait out.
func (r *rates) billMemory(ctx context.Context) {
	if excess := budget.Excess(ctx); excess > 0 {
		r.limiter.Overdraw(ctx, r.queries(ctx).key(), r.queryCost.Limit, excess/memoryPerCost)
	}
}

// billMessage charges for a large message, and refuses a subscriber who is then in debt.
func (r *rates) billMessage(ctx context.Context) error {
	if !r.on || budget.Excess(ctx) == 0 {
		return nil
	}
	r.billMemory(ctx)
	return r.take(ctx, r.queries(ctx), 1)
}

func (r *rates) queries(ctx context.Context) charge {
	return charge{r.queryCost, senderFrom(ctx).Identity()}
}

// admitInvalid goes by address, so that nobody need be asked about a token.
func (r *rates) admitInvalid(ctx context.Context, size int) error {
	if !r.on {
		return nil
	}
	return r.take(ctx, charge{r.invalid, addressFrom(ctx)}, 1+size/bytesPerInvalid)
}

// checkInvalid refuses an address that this process has seen use up its invalid requests.
func (r *rates) checkInvalid(ctx context.Context) error {
	c := charge{r.invalid, addressFrom(ctx)}
	return c.refusal(r.limiter.Peek(c.key(), c.Limit))
}

func (r *rates) admitSession(ctx context.Context) error {
	if !r.on {
		return nil
	}
	return r.take(ctx, charge{r.mutations, viewer.Viewer{Address: addressFrom(ctx)}.Identity()}, 1)
}

func (r *rates) admitTransfer(ctx context.Context, sender viewer.Viewer, name string, reads bool) error {
	rate, isNamed := r.byName[name]
	switch {
	case !r.on:
		return nil
	case !isNamed && reads:
		rate = r.queryCost
	case !isNamed:
		rate = r.mutations
	}
	return r.take(ctx, charge{rate, sender.Identity()}, 1)
}

func (r *rates) admitMutation(ctx context.Context, mutation engine.RootField) error {
	if !r.on {
		return nil
	}
	from := senderFrom(ctx)
	if from.err != nil {
		return from.err
	}
	return r.takeEach(ctx, r.charges(from.Viewer, mutation))
}

func (r *rates) takeEach(ctx context.Context, charges []charge) error {
	for _, c := range charges {
		if err := r.take(ctx, c, 1); err != nil {
			return err
		}
	}
	return nil
}

// charges are taken in order, up to the first that is refused.
func (r *rates) charges(v viewer.Viewer, field engine.RootField) []charge {
	if len(field.RateLimits) == 0 {
		return []charge{{r.mutations, v.Identity()}}
	}
	var charges []charge
	for _, directive := range field.RateLimits {
		rate := r.byName[directive.Name]
		switch {
		case directive.ExceptStaff && v.IsStaff(), directive.FirstDay && !r.isNewMember(v):
			continue
		case directive.PerArgument != "":
			value := keyedHash(r.key, directive.PerArgument+" "+foldName(field.Text(directive.PerArgument)))
			// One address gets only half of the value's allowance, so that it cannot keep all others out.
			half := rate
			half.Limit.Count = (rate.Limit.Count + 1) / 2
			charges = append(charges, charge{half, value + "@" + v.Address}, charge{rate, value})
		case directive.PerAddress:
			charges = append(charges, charge{rate, v.Address})
		default:
			charges = append(charges, charge{rate, v.Identity()})
		}
	}
	return charges
}

// isNewMember reads an account's age from its ID.
func (r *rates) isNewMember(v viewer.Viewer) bool {
	return !v.IsGuest() && !v.IsStaff() && r.now().Sub(v.User.Time()) < 24*time.Hour
}

func (r *rates) take(ctx context.Context, c charge, amount int) error {
	return c.refusal(r.limiter.Take(ctx, c.key(), c.Limit, amount))
}

// maxFoldedBytes is more than any name takes, in any normal form.
const maxFoldedBytes = 1 << 10

// foldName gives one text for all the spellings of a name. It may join more than the subgraph does,
// which only makes look-alikes share an allowance.
func foldName(typed string) string {
	typed = strings.TrimSpace(typed)
	// Lower-casing comes before folding because x/text folds Cherokee by swapping its two cases.
	lower := strings.ToLower(norm.NFC.String(typed[:min(len(typed), maxFoldedBytes)]))
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(lower)))
}
