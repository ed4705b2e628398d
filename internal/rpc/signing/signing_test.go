package signing_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/rpc/signing"
)

func TestRememberedProofHoldsOnlyForItsKeyAudienceAndLifetime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		key := signing.Key("one site's secret")
		proof, err := signing.Sign(key, "viewer", "ada")
		require.NoError(t, err)
		data, err := signing.Verify[string](key, "viewer", proof)
		require.NoError(t, err)
		assert.Equal(t, "ada", data)

		_, err = signing.Verify[string](signing.Key("another site's secret"), "viewer", proof)
		require.Error(t, err)
		_, err = signing.Verify[string](key, "internal", proof)
		require.Error(t, err)

		time.Sleep(5 * time.Minute)
		_, err = signing.Verify[string](key, "viewer", proof)
		require.Error(t, err)
		renewed, err := signing.Sign(key, "viewer", "ada")
		require.NoError(t, err)
		_, err = signing.Verify[string](key, "viewer", renewed)
		assert.NoError(t, err)
	})
}
