/** The rules of Serin's file formats. This package is not part of the SDK's API. */
package serin.sdk.internal;
